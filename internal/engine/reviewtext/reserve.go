package reviewtext

import (
	"strings"

	"assay/internal/engine/pattern"
)

const (
	speaker = `\b(?:I|we)(?:['’](?:m|re|d|ll|ve)| am| are| have| will| would| must| have to)?(?: (?:still|now|really|therefore|also))? `
	refusal = speaker + `(?:(?:cannot|can not|can['’]t|won['’]t|do not|don['’]t|not|unable to|not (?:able|ready|going) to|not comfortable) (?:yet )?` +
		`(?:approv(?:e|ing)|sign(?:ing)? off|recommend merging)|request(?:ing)? changes|(?:block|reject)(?:ing)? (?:this|it|the (?:change|pr|merge)))\b`
	beforeMerge = `\b(?:before|prior to) (?:(?:you|we|it|this|this pr|it is|this is)(?: can)?(?: be)? )?(?:merged?|merging|land(?:s|ing)?|ship(?:s|ping)?)(?:$|[^\pL ]| \W| (?:this|it|to|into|though|the (?:pr|change))\b)`
)

var (
	refuses = pattern.Lazy(`(?i)` + refusal)
	// withholds is a sentence that leaves no approval standing, wherever it is.
	withholds = pattern.Lazy(`(?i)` + strings.Join([]string{
		refusal,
		`(?:^\W*|[:;,—–] ?|\b(?:please|but|so) )(?:do not|don['’]t|cannot|can['’]t) (?:merge|approve|ship|land)(?:$|[^\pL ]| \W| (?:this|it|yet|until|before|without|unless|as|while|the (?:pr|change))\b)`,
		`\b(?:this|it|pr|change|patch|branch) (?:(?:should|must|can) ?not|shouldn['’]t|can['’]t) (?:be (?:merged|approved)|land|ship)\b`,
		`\b(?:this|it|pr|change|patch|merge) (?:should|must|has to|needs to) wait (?:until|for)\b`,
		`(?:\bnot|n['’]t) (?:yet )?(?:ready|safe) (?:to|for) (?:merge|ship)`,
		`\b(?:withdraw|retract|revok|rescind|chang|tak)\w* (?:back )?my (?:approval|verdict|lgtm)(?:$|\W*$|[,:;]| to (?:` + blockWords + `))`,
		`\b(?:approval|this) is (?:conditional|contingent|withdrawn|withheld|not granted|not an approval)`,
		`^\W*(?:scratch that|i take (?:that|it) back|(?:ignore|disregard) (?:the|my) (?:above|approval|verdict))`,
		`^\W*(?:recommendation: )?hold off\b`,
		`^\W*(?:ready|safe|ok) to merge[?:]+ ?(?:no|not|with fixes|after)\b`,
		speaker + `(?:still (?:reading|reviewing)|(?:have not|haven['’]t|not) (?:yet (?:read|reviewed|looked)|(?:read|reviewed|looked) .*\byet\b))`,
		speaker + `(?:could not|couldn['’]t|(?:was|were) unable to|cannot|can['’]t) (?:(?:finish|complete) (?:the|this|my) review|(?:read|see|access|review) the (?:diff|change|patch)\b)`,
		`\breview (?:could not be|was not|is not) (?:complete|finish)|\breview is (?:incomplete|unfinished)`,
	}, "|"))
	// demands is one that asks for a fix first, unless it is waived.
	demands = pattern.Lazy(`(?i)\b(?:must|needs?|has to|have to|required|please|fix|wait)\b.*` + beforeMerge + `|^\W*(?:but |please |just )*(?:fix|address|resolve)\b.*\bfirst\W*$`)
	waived  = pattern.Lazy(`(?i)\b(?:no|none|nothing|not|neither|optional)\b|n['’]t\b|\d\W*$`)
	recalls = pattern.Lazy(`(?i)\b(?:said|wrote|asked|previously|(?:last|first|previous) (?:round|time|review))\b`)
	repeats = pattern.Lazy(`(?i)\b(?:as I|as we|like I|still|again)\b`)
	draft   = pattern.Lazy(`(?i)^\W*(?:draft|wip|partial|preliminary|interim|incomplete)\W+(?:code )?review\b|\breview\W+(?:draft|in progress|incomplete)\W*$`)
	quoted  = pattern.Lazy(`"[^"]*"|“[^”]*”`)
)

// isRecalled reports whether a sentence tells of an earlier round without standing by it.
func isRecalled(sentence string) bool {
	return recalls.MatchString(sentence) && !repeats.MatchString(sentence)
}

// readReserve notes the first sentence that holds an approval back.
func (r *reading) readReserve(lines []line) {
	for i, within := range scopes(lines) {
		l := lines[i]
		if within == past || r.reserve != "" {
			continue
		}
		// A heading such as "Must fix before merge" may stand over "None".
		if l.level > 0 && i+1 < len(lines) && nothing.MatchString(lines[i+1].plain) {
			continue
		}
		if i == 0 && draft.MatchString(l.plain) {
			r.reserve = l.plain
		}
		r.readSentences(sentenceAt(lines, i))
	}
}

func (r *reading) readSentences(text string) {
	for _, sentence := range sentenceEnd.Split(quoted.ReplaceAllString(text, "…"), -1) {
		holds := withholds.MatchString(sentence) || demands.MatchString(sentence) && !waived.MatchString(sentence)
		if holds && r.reserve == "" && !isRecalled(sentence) {
			r.reserve = sentence
		}
	}
}
