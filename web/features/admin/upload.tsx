import { FileInput, Paper } from "@mantine/core";
import { FileUp } from "lucide-react";
import type { ReactNode } from "react";
import { useAdminT } from "./messages.ts";

export interface Upload {
  file: File;
  /** When it was chosen, which tells a mended file from the one before. */
  at: number;
}

export function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error!);
    reader.readAsDataURL(file);
  });
}

export function UploadInput(props: {
  description: string;
  value?: Upload;
  onChange: (upload: Upload) => void;
}): ReactNode {
  const t = useAdminT();
  return (
    <FileInput
      label={t("file")}
      description={props.description}
      placeholder={t("choose")}
      leftSection={<FileUp size={14} />}
      value={props.value?.file ?? null}
      // So that the same file can be chosen again once it is mended.
      fileInputProps={{ onClick: (event) => (event.currentTarget.value = "") }}
      onChange={(file) => file && props.onChange({ file, at: Date.now() })}
    />
  );
}

export function UploadPreview({ children }: { children: ReactNode }): ReactNode {
  const t = useAdminT();
  return (
    <Paper
      withBorder
      role="region"
      aria-label={t("preview")}
      tabIndex={0}
      mah="55vh"
      style={{ overflow: "auto" }}
    >
      {children}
    </Paper>
  );
}
