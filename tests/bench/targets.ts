// dure's speed targets. Each bounds dure's median by the medians of others in the same run, and
// its limit is NaN when one of those is absent.

const atMost = (factor, other) => ({
  text: `<= ${factor} x ${other}`,
  most: (medians) => factor * medians[other],
});
const atLeast = (factor, other) => ({
  text: `>= ${factor} x ${other}`,
  least: (medians) => factor * medians[other],
});
const faster = (factor, other) => ({
  text: `<= ${other} / ${factor}`,
  most: (medians) => medians[other] / factor,
});
const aboveEmpty = (mb) => ({ text: `<= empty + ${mb} MB`, most: ({ empty }) => empty + mb });

export const TARGETS = {
  echo: [atMost(1.1, "rust-dure")],
  flood: [atLeast(0.5, "bare"), atLeast(2, "rust-dure"), atLeast(2, "psmux")],
  detachedFlood: [atLeast(2, "rust-dure"), atLeast(2, "psmux")],
  sshFlood: [atLeast(3, "bare"), atLeast(4, "rust-dure"), atLeast(4, "psmux")],
  sshBackToBack: [atMost(0.2, "bare"), atMost(0.2, "rust-dure"), atMost(0.2, "psmux")],
  sshPaced: [atMost(0.7, "rust-dure"), atMost(0.4, "psmux")],
  slowLinkEcho: [{ text: "<= link + 10 ms", most: ({ link }) => link + 10 }],
  slowLinkInterrupt: [{ text: "<= 1000 ms", most: () => 1000 }],
  roundTrip: [atMost(2, "bare")],
  command: [atMost(1.1, "empty")],
  crowdedList: [atMost(2, "empty")],
  run: [{ text: "<= 2 x empty + bare", most: ({ empty, bare }) => 2 * empty + bare }],
  resume: [atMost(1.5, "empty")],
  longHistory: [atMost(1.2, "none")],
  // 200 MB above an empty script, of which a fresh supervisor may take 15.
  historyMemory: [{ text: "<= none + 185 MB", most: ({ none }) => none + 185 }],
  exec: [atMost(1.5, "bare"), atMost(0.5, "tui-test")],
  wakeUps: [{ text: "none", most: () => 0 }],
  freshMemory: [aboveEmpty(15)],
  fullMemory: [aboveEmpty(40)],
  // The heap breathes between collections, so flat cannot mean equal.
  flatMemory: [atMost(1.1, "earlier")],
  adapterStart: [faster(20, "termverify"), atMost(1, "tui-test")],
  keyEpoch: [faster(3, "termverify")],
  largeEpoch: [faster(5, "termverify")],
};
