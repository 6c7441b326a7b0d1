import { TextInput } from "@mantine/core";
import { Search } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchInput({ label, value, onChange }: Props): ReactNode {
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={14} />}
      flex="1 1 220px"
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
