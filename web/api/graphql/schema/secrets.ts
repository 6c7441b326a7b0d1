import { context, type FieldArgs, type FieldPlanResolver, sideEffect, type Step } from "postgraphile/grafast";
import { extendSchema, gql } from "postgraphile/utils";
import { call } from "../../../../db/client/call.ts";
import {
  type CallFunction,
  type Keyring,
  saveConnection,
  saveVariable,
} from "../../../../db/client/secrets/index.ts";
import { rowOf } from "./rows.ts";

const typeDefs = gql`
  extend type Mutation {
    "Creates or changes a variable. A secret is encrypted before it reaches the database. What is left out stays as it is."
    setVariable(
      key: String!
      value: String
      description: String
      "Encrypts it even if its name and content don't look sensitive. A secret stays one until it is deleted."
      isSecret: Boolean
      "True only changes, and false only creates."
      mustExist: Boolean
    ): Variable
    "Creates or changes a connection, and encrypts its password and extra. What is left out stays as it is, and null removes it."
    setConnection(
      connId: String!
      connType: String
      description: String
      host: String
      port: Int
      schema: String
      login: String
      password: String
      "The text of a JSON object. *** keeps the secret that it stands for."
      extra: String
      "True only changes, and false only creates."
      mustExist: Boolean
    ): Connection
  }
`;

/** These have no null to store, so null means "left out". */
const neverNull = ["value", "isSecret", "connType", "mustExist"];

export const secrets = extendSchema((build) => {
  function saving<Change>(
    view: string,
    save: (call: CallFunction, keyring: Keyring, change: Change) => Promise<void>,
  ): FieldPlanResolver {
    return (_root: Step, args: FieldArgs): Step => {
      sideEffect([context().get("caller"), args.getRaw()], ([caller, given]) => {
        const fields = Object.entries(given as object).filter(
          ([name, value]) => value !== null || !neverNull.includes(name),
        );
        const change = Object.fromEntries(fields) as Change;
        return caller.act((db) =>
          save((name, values) => call(db, name, values), caller.services.keyring, change),
        );
      });
      return rowOf(build, view, (column) => args.getRaw(build.inflection.camelCase(column)));
    };
  }
  const plans = {
    setVariable: saving("variables", saveVariable),
    setConnection: saving("connections", saveConnection),
  };
  return { typeDefs, objects: { Mutation: { plans } } };
}, "MillraceSecretsPlugin");
