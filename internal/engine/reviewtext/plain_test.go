package reviewtext_test

import (
	"testing"

	"assay/internal/engine/reviewtext"
)

func TestOnlyAKnownFormApproves(t *testing.T) {
	t.Parallel()
	for want, endings := range map[string][]string{
		reviewtext.Approve: {
			" — no actionable findings.", ", with two minor nits", " for the retry fix at 3fa94c1.", " 🚀", ": the fix is correct and all 31 tests pass.",
			" (round 2, all prior findings fixed)", ", looks good to me, thanks!", " as is", ". The parser now rejects empty input.",
			" — the change is a mechanical split and behaviour is unchanged.", " — F-1 and F-2 are fixed.", " (no P0/P1 findings)", " (re-review)",
			" — this correctly handles the empty case and adds a regression test.", ", the retry loop now releases the lock on every path.",
			", thanks for the quick fix!", ", very clean.", ", it simplifies the parser", ". If you like, rename the helper.",
			" with non-blocking follow-ups", " (exact head 3fa94c1)", " — I found no correctness or security problems in this diff.",
		},
		reviewtext.Unknown: {
			", barring surprises in CI", " on the understanding that the lock is added", " (backend half)", " — the migration wants another look", " ⚠️",
			", sobald die Tests laufen", " with reluctance", ", security sign-off outstanding", " for the docs", ": the rest is fine", ", I guess",
			": make sure the tests pass", ", given the tests pass", ": no test is green", "... or so I hope", ". However, the lock is missing.", ", with one blocker",
			" — this fixes only the first half", " once it handles the empty case", ": it now needs a migration", ": the merge now requires a second review",
			" with fixes", " with minor changes", " with minor fixes required", " for the frontend changes", " for the first commit", ", it partially fixes the race",
			", 3 of 10 tests pass", ", the export now crashes", ", unsure the migration is safe", " (iff CI passes)", ". If CI passes.",
			". Just wait for CI before merging.", ". This should wait until the audit is done.", ", in case CI passes",
			": it still works if the cache is warm", " — this is a draft", ": it now fails on Windows",
		},
	} {
		for _, ending := range endings {
			if got := parse(t, "Verdict: APPROVE"+ending).Verdict; got != want {
				t.Errorf("APPROVE%s: got %s, want %s", ending, got, want)
			}
		}
	}
}
