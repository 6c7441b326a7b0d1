export { SecretsError } from "./error.ts";
export { Keyring } from "./keyring.ts";
export {
  type CallFunction,
  type ConnectionChange,
  saveConnection,
  saveVariable,
  type VariableChange,
} from "./save.ts";
export { MASK } from "./sensitive.ts";
