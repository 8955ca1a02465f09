// The server words its errors and notes for the command line. A reader of these pages has none.

const OPTION = "--(?:all|depth|limit|onto|project|rev|since|timeout)\\b";
const COMMAND = new RegExp(`\`(?:changegraph|git) |${OPTION}`);
const NEEDS_THE_OWNER = /`(?:changegraph (?:ingest|rebuild)|git fetch)/;
const CLAUSE_START = /(?<=[.;?] )/;
const REWORDED = [
  [new RegExp(` \\(${OPTION}[^()]*\\)`, "g"), ""],
  ["Raise --depth, or trace", "Trace"],
  ["Choose one with --project", "Name one under Project"],
  ["Correct --project", "Correct the project"],
  ["--onto REV is exact", "with a branch it is exact"],
  [/(?<=Give the older first): upgrade .*/, "."],
  [/^Parameter '(\w+)': String should have/, "The $1 may have"],
];
const CANDIDATES = /(?<= Did you mean) .*\?$|(?<=; give one of): .*$/s;

/** The first clause always stays: it says what happened, and may quote what the reader typed. */
export function forTheWeb(message) {
  const [first, ...rest] = REWORDED.reduce((words, pair) => words.replace(...pair), message).split(
    CLAUSE_START,
  );
  const kept = [first, ...rest.filter((clause) => !COMMAND.test(clause))].join("").trim().replace(/;$/, ".");
  return rest.some((clause) => NEEDS_THE_OWNER.test(clause))
    ? `${kept} The server's owner can mend this.`
    : kept;
}

/** For a message whose candidates follow as links. */
export const withoutCandidates = (message) => message.replace(CANDIDATES, ":");
