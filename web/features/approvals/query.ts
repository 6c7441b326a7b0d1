import { graphql, type ResultOf } from "@/data/graphql.ts";

export const Request = graphql(`
  fragment Request on Approval {
    dagId
    runId
    taskId
    mapIndex
    tryNumber
    state
    role
    subject
    body
    form
    requestedAt
    deadline
    onDeadline
    onReject
    mayDecide
    problem
    decidedAt
    decidedBy
    answers
    comment
  }
`);

export type Approval = ResultOf<typeof Request>;

export const forMe = { state: { equalTo: "pending" }, mayDecide: { equalTo: true } };
