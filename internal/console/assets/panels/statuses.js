/** @import { DayStatus } from "../types.js" */
/** @import { IconName } from "../ui/icons.js" */

const SQUARE = "M2 0h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H2a2 2 0 0 1-2-2V2a2 2 0 0 1 2-2z";

/**
 * Each status has words, an icon for the calendar and a 12 by 12 shape for the heatmap, so that
 * colour is never the only signal.
 * @type {Record<DayStatus, {label: string, icon?: IconName, shape: string}>}
 */
export const STATUSES = {
  CHECKED_IN: { label: "Checked in", icon: "check", shape: SQUARE },
  MADE_UP: { label: "Made up", icon: "redo", shape: "M12 0v12H0z" },
  FROZEN: { label: "Frozen", icon: "snow", shape: "M6 0l6 6-6 6-6-6z" },
  EXCUSED: { label: "Excused", icon: "shield", shape: "M6 1.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z" },
  REST: { label: "Rest day", icon: "moon", shape: "M2.5 5h7v2h-7z" },
  MISSED: { label: "Missed", icon: "cross", shape: "" },
  OPEN: { label: "Open", icon: "ring", shape: "M0 0h12v12H0zM2 2v8h8V2z" },
  FUTURE: { label: "Still to come", shape: "" },
  DROPPED: { label: "No longer kept", icon: "slash", shape: "M1 10l9-9 1 1-9 9z" },
};

/** The statuses that a legend explains. @param {{status: DayStatus}[]} days */
export function legendStatuses(days) {
  const all = /** @type {DayStatus[]} */ (Object.keys(STATUSES));
  return all.filter((status) => status !== "FUTURE" && days.some((day) => day.status === status));
}
