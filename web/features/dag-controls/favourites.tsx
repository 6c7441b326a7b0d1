import { ActionIcon } from "@mantine/core";
import { Star } from "lucide-react";
import type { ReactNode } from "react";
import { useSession } from "@/data/session.ts";
import { useStored } from "@/ui/preferences.tsx";
import { useT } from "./messages.ts";

const none: string[] = [];

/** The ids of the DAGs that this user has starred in this browser. */
export function useFavourites(): [string[], (dagIds: string[]) => void] {
  return useStored(`favourites.${useSession().username}`, none);
}

export function FavouriteButton({ dagId }: { dagId: string }): ReactNode {
  const t = useT();
  const [favourites, setFavourites] = useFavourites();
  const isOn = favourites.includes(dagId);
  return (
    <ActionIcon
      c={isOn ? "var(--warning)" : "dimmed"}
      aria-label={t("favourite", { dagId })}
      aria-pressed={isOn}
      onClick={() => setFavourites(isOn ? favourites.filter((id) => id !== dagId) : [...favourites, dagId])}
    >
      <Star size={15} fill={isOn ? "currentColor" : "none"} />
    </ActionIcon>
  );
}
