// A board to click queens onto. Its text is the size, and then ROW,COLUMN for each queen.
import { add, find } from "../../../src/study/page/dom.js";

/** A larger board has too many squares to be a button each. Its queens are placed where it is played. */
const MOST_CLICKABLE = 50;

const chessboard = find("#chessboard", HTMLElement);

/**
 * The text for another size, with the queens that are still on the board.
 * @param {string} text
 * @param {string} size
 */
export function resized(text, size) {
  const placed = text.split(" ").slice(1);
  return [size, ...placed.filter((square) => size === "" || square.split(",").every((line) => Number(line) < Number(size)))].join(
    " ",
  );
}

/**
 * @param {string} text
 * @param {(text: string) => void} changed
 */
export function showChessboard(text, changed) {
  if (chessboard.dataset.text === text) return;
  chessboard.dataset.text = text;
  const [size, ...placed] = text.split(" ");
  const n = /^\d+$/.test(size) && Number(size) <= MOST_CLICKABLE ? Number(size) : 0;
  const focused = [...chessboard.children].findIndex((square) => square === document.activeElement);
  const { scrollLeft, scrollTop } = chessboard;
  chessboard.replaceChildren();
  chessboard.hidden = n === 0;
  chessboard.style.setProperty("--size", String(n));
  const squares = Array.from({ length: n * n }, (_, index) => {
    const [row, column] = [Math.floor(index / n), index % n];
    const [name, isPlaced] = [`${row},${column}`, placed.includes(`${row},${column}`)];
    const square = Object.assign(add(chessboard, "button", isPlaced ? "♛" : ""), {
      className: (row + column) % 2 ? "black" : "",
      tabIndex: index === Math.max(0, focused) ? 0 : -1,
    });
    square.setAttribute("aria-label", `Queen on row ${row}, column ${column}`);
    square.setAttribute("aria-pressed", String(isPlaced));
    square.onclick = () =>
      changed([size, ...(isPlaced ? placed.filter((other) => other !== name) : [...placed, name])].join(" "));
    square.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -n, ArrowDown: n }[event.key];
      if (!step) return;
      event.preventDefault();
      squares[index + step]?.focus();
    };
    return square;
  });
  squares[focused]?.focus({ preventScroll: true });
  chessboard.scrollTo(scrollLeft, scrollTop);
}
