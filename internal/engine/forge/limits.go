package forge

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/internal/engine/git"
)

// The tightest limit of the three forges holds for all.
const (
	maxDescription = 140    // GitHub answers 422 above it.
	maxURL         = 255    // GitLab's limit.
	maxContext     = 255    // GitHub's and GitLab's.
	maxComment     = 65_000 // GitHub takes 65,536 characters.
)

// StatusContext names the gate's status for a target branch. A status belongs to a commit, not to a pull request, so a pass
// earned against one target must not show under another's name. GitHub ignores case in a context and refuses some characters;
// a name that either would touch gets a digest.
func StatusContext(target string) string {
	name := "assay/" + target
	if kept := plain(name, maxContext-9); kept != name || strings.ToLower(name) != name {
		digest := sha256.Sum256([]byte(target))
		return fmt.Sprintf("%s~%x", kept, digest[:4])
	}
	return name
}

// fitted checks a status, and cuts its texts to what every forge takes.
func (s Status) fitted(commit string) (Status, error) {
	switch {
	case !git.IsID(commit):
		return s, fmt.Errorf("a status needs a full commit id, not %q", commit)
	case s.State != Pending && s.State != Success && s.State != Failure && s.State != Errored:
		return s, fmt.Errorf("%q is not a state of a commit status", s.State)
	case s.Context == "" || plain(s.Context, maxContext) != s.Context:
		return s, fmt.Errorf("%q cannot name a commit status", s.Context)
	}
	s.Description = plain(s.Description, maxDescription)
	// Half an address is worse than none.
	if len(s.URL) > maxURL {
		s.URL = ""
	}
	return s, nil
}

// plain makes one line of at most limit characters, with none of four bytes, which GitHub refuses.
func plain(text string, limit int) string {
	text = strings.Map(func(r rune) rune {
		if r > 0xFFFF || unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}

func fittedComment(body string) string {
	body = strings.ReplaceAll(strings.ToValidUTF8(body, "\uFFFD"), "\x00", "")
	if len(body) <= maxComment {
		return body
	}
	const notice = "\n\n… The rest was cut to fit."
	end := maxComment - len(notice)
	for !utf8.RuneStart(body[end]) {
		end--
	}
	return body[:end] + notice
}
