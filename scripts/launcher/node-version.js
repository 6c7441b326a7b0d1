/**
 * Whether this Node runs TypeScript sources and every dependency. Node 23 is left out: they don't support it.
 * @param {string} version Such as "v22.18.0".
 * @returns {boolean}
 */
export function isSupportedNode(version) {
  const [major = 0, minor = 0] = version.slice(1).split(".").map(Number);
  return major >= 24 || (major === 22 && minor >= 18);
}
