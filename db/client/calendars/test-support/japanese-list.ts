/** Three holidays in the form of the Cabinet Office's list: Shift_JIS, which Node can't write, with CRLF. */
export const JAPANESE_LIST = Buffer.from(
  [
    "8d9196af82cc8f6a93fa81458b7893fa8c8e93fa2c8d9196af82cc8f6a93fa81458b7893fa96bc8fcc0d0a", // 国民の祝日・休日月日,国民の祝日・休日名称
    "323032372f312f312c8cb393fa0d0a", // 2027/1/1,元日
    "323032372f312f31312c90ac906c82cc93fa0d0a", // 2027/1/11,成人の日
    "323032372f322f31312c8c9a8d918b4c944f82cc93fa0d0a", // 2027/2/11,建国記念の日
  ].join(""),
  "hex",
);
