/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { TypedDocumentNode as DocumentNode } from '@graphql-typed-document-node/core';
import { gql } from '@apollo/client';
/** A day has the first of these that applies. */
export type DayStatus =
  /** Checked in on the day itself. It counts. */
  | 'CHECKED_IN'
  /** Older than the tenant's retention. Streaks and totals still include it. */
  | 'DROPPED'
  /** Covered by `excuse`, or cut short by a zone change. The streak passes over it. */
  | 'EXCUSED'
  /** A freeze was spent on it. The streak passes over it. */
  | 'FROZEN'
  /** After today. */
  | 'FUTURE'
  /** Filled in later. It counts, unless the tenant sets `countsTowardStreak` to false. */
  | 'MADE_UP'
  /** Any other day. It breaks the streak. */
  | 'MISSED'
  /** Today, and not yet checked in. */
  | 'OPEN'
  /** One of the tenant's rest days. The streak passes over it. */
  | 'REST';

/** A day of the week. */
export type Weekday =
  /** Friday. */
  | 'FRIDAY'
  /** Monday. */
  | 'MONDAY'
  /** Saturday. */
  | 'SATURDAY'
  /** Sunday. */
  | 'SUNDAY'
  /** Thursday. */
  | 'THURSDAY'
  /** Tuesday. */
  | 'TUESDAY'
  /** Wednesday. */
  | 'WEDNESDAY';

export type StreakViewFragment = { id: string, current: number, checkedInToday: boolean };

export type MonthViewFragment = { id: string, days: Array<{ date: string, day: number, weekday: Weekday, status: DayStatus, canMakeUp: boolean }> };

export type WidgetQueryVariables = Exact<{ [key: string]: never; }>;


export type WidgetQuery = { streak: { id: string, current: number, checkedInToday: boolean }, month: { id: string, days: Array<{ date: string, day: number, weekday: Weekday, status: DayStatus, canMakeUp: boolean }> } };

export type CheckInMutationVariables = Exact<{ [key: string]: never; }>;


export type CheckInMutation = { checkIn: { streak: { id: string, current: number, checkedInToday: boolean }, month: { id: string, days: Array<{ date: string, day: number, weekday: Weekday, status: DayStatus, canMakeUp: boolean }> }, rewards: Array<{ item: string, amount: number }>, userErrors: Array<{ message: string }> } };

export type MakeUpMutationVariables = Exact<{
  date: string;
}>;


export type MakeUpMutation = { makeUp: { streak: { id: string, current: number, checkedInToday: boolean }, month: { id: string, days: Array<{ date: string, day: number, weekday: Weekday, status: DayStatus, canMakeUp: boolean }> }, rewards: Array<{ item: string, amount: number }>, userErrors: Array<{ message: string }> } };

export type UserChangedSubscriptionVariables = Exact<{ [key: string]: never; }>;


export type UserChangedSubscription = { userChanged: { streak: { id: string, current: number, checkedInToday: boolean }, month: { id: string, days: Array<{ date: string, day: number, weekday: Weekday, status: DayStatus, canMakeUp: boolean }> } } };

export const StreakViewFragmentDoc = gql`
    fragment StreakView on Streak {
  id
  current
  checkedInToday
}
    ` as unknown as DocumentNode<StreakViewFragment, unknown>;
export const MonthViewFragmentDoc = gql`
    fragment MonthView on Month {
  id
  days {
    date
    day
    weekday
    status
    canMakeUp
  }
}
    ` as unknown as DocumentNode<MonthViewFragment, unknown>;
export const WidgetDocument = gql`
    query Widget {
  streak {
    ...StreakView
  }
  month {
    ...MonthView
  }
}
    ${StreakViewFragmentDoc}
${MonthViewFragmentDoc}` as unknown as DocumentNode<WidgetQuery, WidgetQueryVariables>;
export const CheckInDocument = gql`
    mutation CheckIn {
  checkIn {
    streak {
      ...StreakView
    }
    month {
      ...MonthView
    }
    rewards {
      item
      amount
    }
    userErrors {
      message
    }
  }
}
    ${StreakViewFragmentDoc}
${MonthViewFragmentDoc}` as unknown as DocumentNode<CheckInMutation, CheckInMutationVariables>;
export const MakeUpDocument = gql`
    mutation MakeUp($date: Date!) {
  makeUp(date: $date) {
    streak {
      ...StreakView
    }
    month {
      ...MonthView
    }
    rewards {
      item
      amount
    }
    userErrors {
      message
    }
  }
}
    ${StreakViewFragmentDoc}
${MonthViewFragmentDoc}` as unknown as DocumentNode<MakeUpMutation, MakeUpMutationVariables>;
export const UserChangedDocument = gql`
    subscription UserChanged {
  userChanged {
    streak {
      ...StreakView
    }
    month {
      ...MonthView
    }
  }
}
    ${StreakViewFragmentDoc}
${MonthViewFragmentDoc}` as unknown as DocumentNode<UserChangedSubscription, UserChangedSubscriptionVariables>;