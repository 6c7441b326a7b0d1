/** A problem with the local cluster or its programs. The message says what to do, so print it without a stack. */
export class ClusterError extends Error {
  override name = "ClusterError";
}

/** Another live process owns the cluster. */
export class ClusterBusyError extends ClusterError {}
