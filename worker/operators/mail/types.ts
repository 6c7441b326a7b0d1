/** One address, several with commas or semicolons between them, or a list. Each may be `Name <address>`. */
export type Addresses = string | readonly string[];

export interface MailMessage {
  to: Addresses;
  subject: string;
  htmlContent?: string;
  textContent?: string;
  /** Default: the connection's `from_email`. */
  fromEmail?: string;
  cc?: Addresses;
  bcc?: Addresses;
  replyTo?: Addresses;
  /** The paths of attachments. */
  files?: string | readonly string[];
  customHeaders?: Record<string, string | number>;
}

export interface SentMail {
  messageId: string;
  accepted: string[];
  /** Recipients that the server refused while it took others. */
  rejected: string[];
}

export interface MailHook {
  /** Sends the message as it is: nothing in it is rendered or escaped. */
  send(message: MailMessage): Promise<SentMail>;
}
