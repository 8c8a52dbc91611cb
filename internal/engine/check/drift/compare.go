package drift

import (
	"context"
	"errors"
	"maps"
	"slices"

	"assay/internal/engine/anchor"
	"assay/internal/engine/git"
	"assay/internal/engine/index"
)

// Effect is what a change does to an anchor's code.
type Effect string

// The effects. Disappeared code was deleted, renamed or moved.
const (
	Untouched   Effect = "untouched"
	Edited      Effect = "edited"
	Appeared    Effect = "appeared"
	Disappeared Effect = "disappeared"
	// Unreadable code is in a file that does not parse, all of which stands in for it.
	Unreadable Effect = "unreadable"
)

// Touch is an anchor's code on both sides of a change.
type Touch struct {
	Anchor string `json:"anchor"`
	Effect Effect `json:"effect"`
	// ContentHash is of the code in the head or, if the head lacks it, in the base. So are the lines.
	ContentHash string `json:"content_hash"`
	Line        int    `json:"line"`
	EndLine     int    `json:"end_line"`
	// CosmeticHint says that only the layout differs. It is advice.
	CosmeticHint bool `json:"cosmetic_hint"`
	// MovedTo is the proved new place of code that disappeared.
	MovedTo string `json:"moved_to"`
}

// Compare tells what a change does to each of some anchors.
func Compare(ctx context.Context, cache *index.Cache, base, head *git.Tree, anchors []string) (map[string]Touch, error) {
	before, after := cache.Open(ctx, base), cache.Open(ctx, head)
	touches := map[string]Touch{}
	for _, name := range anchors {
		touches[name] = Touch{}
	}
	var succession *anchor.Succession
	for _, name := range slices.Sorted(maps.Keys(touches)) { // so that each file is read once
		touch := compare(before, after, name)
		if touch.Effect == Disappeared {
			if succession == nil {
				succession = anchor.NewSuccession(before, after)
			}
			touch.MovedTo, _ = succession.Of(name)
		}
		touches[name] = touch
	}
	return touches, errors.Join(before.Err(), after.Err())
}

func compare(before, after *index.Index, name string) Touch {
	was, existed := anchor.Follow(before, name)
	now, exists := anchor.Follow(after, name)
	touch := Touch{Anchor: name, Effect: Edited}
	switch {
	case was.Hash == now.Hash:
		touch.Effect = Untouched
	case !exists:
		touch.Effect, now = Disappeared, was
	case now.Unreadable:
		touch.Effect = Unreadable
	case !existed:
		touch.Effect = Appeared
	default:
		touch.CosmeticHint = was.Cosmetic == now.Cosmetic
	}
	touch.ContentHash, touch.Line, touch.EndLine = now.Hash, now.Line, now.EndLine
	return touch
}

// Sentence says what happened to the code.
func (t Touch) Sentence() string {
	switch {
	case t.MovedTo != "":
		return "The code moves to " + t.MovedTo + "."
	case t.Effect == Disappeared:
		return "The code is gone, with no proved new place."
	case t.Effect == Unreadable:
		return "The code cannot be read, because its file does not parse. Mend the file, or judge all of it."
	case t.Effect == Appeared:
		return "The code is added."
	case t.CosmeticHint:
		return "The code is edited, seemingly in layout only."
	case t.Effect == Edited:
		return "The code is edited."
	}
	return "The code is as it was."
}
