/** @import { Session } from "../session.js" */
/** @import { Prize } from "../types.js" */
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { createPanel } from "../ui/panel.js";
import { placeholder } from "../ui/parts.js";
import { count, number, prize } from "../words.js";

const REWARDS = `query Rewards($userId: ID) {
  streak(userId: $userId) {
    rewardProgress {
      ladder { step amount reached }
      nextStep { step item amount }
      nextStreakMilestone { days daysLeft item amount }
      nextMonthlyMilestone { days daysLeft item amount }
    }
  }
}`;

/**
 * @typedef {Prize & {days: number, daysLeft: number}} Milestone
 * @typedef {object} Progress
 * @property {{step: number, amount: number, reached: boolean}[]} ladder
 * @property {Prize & {step: number} | null} nextStep
 * @property {Milestone | null} nextStreakMilestone
 * @property {Milestone | null} nextMonthlyMilestone
 */

/** @param {Progress} progress */
function ladder({ ladder: steps, nextStep }) {
  const items = steps.map(({ step, amount, reached }) =>
    h(
      "li",
      { class: reached && "reached", "aria-current": step === nextStep?.step && "step" },
      h("small", {}, reached && [icon("check"), h("span", { class: "unseen" }, "Reached: ")], `Day ${step}`),
      h("strong", {}, number(amount)),
    ),
  );
  return h("ol", { class: "ladder", "aria-label": "Daily ladder" }, items);
}

/** @param {string} goal @param {Milestone} milestone */
function milestoneBar(goal, milestone) {
  const { days, daysLeft } = milestone;
  return h(
    "div",
    { class: "milestone" },
    h("span", {}, h("strong", {}, prize(milestone)), ` for ${count(days, "day")} ${goal}`),
    h("span", { class: "muted" }, `${number(daysLeft)} to go`),
    h("span", { class: "bar", "--share": (days - daysLeft) / days }),
  );
}

/** @param {{streak: {rewardProgress: Progress | null}}} data */
function draw({ streak: { rewardProgress: progress } }) {
  if (!progress) return [placeholder("slash", "This tenant has no rewards. The rewards plugin adds them.")];
  const { nextStep, nextStreakMilestone, nextMonthlyMilestone } = progress;
  const parts = [
    nextStep && h("p", {}, "The next check-in pays ", h("strong", {}, prize(nextStep)), "."),
    nextStep && ladder(progress),
    nextStreakMilestone && milestoneBar("in a row", nextStreakMilestone),
    nextMonthlyMilestone && milestoneBar("this month", nextMonthlyMilestone),
  ];
  return parts.some(Boolean) ? parts : [placeholder("check", "Every milestone has been reached.")];
}

/** @param {Session} session */
export function rewardsPanel(session) {
  const operations = () => [{ query: REWARDS, variables: { userId: session.userId } }];
  return createPanel(session, { title: "Rewards", operations, draw }).element;
}
