import { dag, task } from "millrace";

dag("taskflow", { description: "Typed functions, whose arguments make the edges", tags: ["example"] }, () => {
  const text = task("text", () => "Hello, Millrace");
  const length = task("length", (words: string) => words.length);
  const double = task("double", (count: number) => count * 2);

  double(length(text()));
});
