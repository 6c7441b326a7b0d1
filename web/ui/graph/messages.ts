import { defineMessages } from "../translate.ts";

export const useT = defineMessages({
  zoomIn: ["Zoom in", "拡大"],
  zoomOut: ["Zoom out", "縮小"],
  fit: ["Show all", "全体を表示"],
  find: ["Find in the graph", "グラフ内を検索"],
  notFound: ["Nothing found", "見つかりません"],
  keys: ["Arrow keys move the graph. + and - zoom.", "矢印キーで移動、+ と - で拡大・縮小します。"],
  after: ["After: {names}", "上流: {names}"],
});
