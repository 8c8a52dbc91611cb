package reviewtext

import (
	"strings"
	"unicode"

	"assay/internal/engine/pattern"
)

const (
	approveWords = `approved?|approving|pass(?:ed)?|lgtm|accept(?:ed)?|ship it|ready to merge|looks good to me|(?:the )?patch is correct`
	blockWords   = `block(?:ed|ing)?|reject(?:ed)?|fail(?:ed)?|request(?:ing|ed)?[ _-]changes|changes[ _-](?:requested|required|needed)|` +
		`needs[ _-](?:work|changes|fixes|revision|attention)|nack|no[ -]go|(?:the )?patch is incorrect|` +
		`(?:not|no|do not|don['’]t|does not|did not|cannot|can['’]t)[ _-](?:yet )?(?:pass(?:ed)?|approved?|merge|ready|accept(?:ed)?|lgtm)`
	conditions = `if|unless|until|once|when|pending|provided|providing|assuming|subject to|as long as|as soon as|conditional(?:ly)?|contingent`
)

var (
	verdictWord = pattern.Lazy(`(?i)^(?:(` + blockWords + `)|(` + approveWords + `))\b`)
	// joined is what may follow a word that is used as a verdict, and not as part of a sentence about something else.
	joined      = pattern.Lazy(`(?i)^(?:$|[.,;:!](?:\s|$)|\s*[^\pL\pN\s.,;:!'’=_-]|\s+-|\s(?:at|for|with|as|on|because|since|thanks|overall|from (?:me|my side))\b)`)
	laterHedge  = pattern.Lazy(`(?i)^\W*(?:(?:but |and )?only (?:` + conditions + `|after)|but|however|(?:al)?though|that said|barring|except|save for|modulo|once|until|contingent|on (?:the )?condition|so long as|provided|assuming|subject to|unless|as long as|conditional|pending|not yet|just kidding)\b|^\W*(?:iff?|after|when)\b[^,.]*(?:\.|$)`)
	alternative = pattern.Lazy(`(?i)^\W*(?:or\b|(?:[/|→]|->|=>|and\b|then\b)\W*(?:` + approveWords + `|` + blockWords + `)\b)|^\s*(?:[/|→]|->|=>)\W*(?:` + approveWords + `|` + blockWords + `)\b`)
	lifted      = pattern.Lazy(`(?i)^(?: (?:at|from|of|in) [^.,;:—]*?)?(?: is| was| has been)?(?: now)? (?:resolved|lifted|cleared|withdrawn)\b`)
	sentenceEnd = pattern.Lazy(`[.!](?:\s|$)`)
	firstPerson = pattern.Lazy(`^I (approve)(?: (?:this|the) (?:change|PR|patch|revision)| this\b)?([.!,]|$)`)
	refusalMark = pattern.Lazy(`❌|⛔|🚫|👎|🛑|🔴|\[ \]|☐`)
	thenNo      = pattern.Lazy(`^(?:BLOCK|REJECT|NOT PASS|REQUEST.CHANGES)(?:$|[.:]| (?:for|on|the|until)\b)`)
)

// undecorated drops the emoji and punctuation before a text's first word. Quotation marks stay.
func undecorated(text string) string {
	return strings.TrimLeftFunc(text, func(r rune) bool {
		return r == 'ℹ' || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`"'“‘«>|`, r)
	})
}

// statement is a text that starts with a verdict's word.
type statement struct{ verdict, word, rest string }

// state reads the verdict that a text starts with. It is empty if there is none, and Unknown if it is hedged.
func state(text string) statement {
	text = firstPerson.ReplaceAllString(strings.TrimPrefix(strings.TrimPrefix(text, "[x] "), "[X] "), "$1$2")
	bare := undecorated(text)
	match := verdictWord.FindStringSubmatch(bare)
	if match == nil {
		return statement{}
	}
	said := statement{verdict: Unknown, word: match[0], rest: bare[len(match[0]):]}
	sentence, later := said.rest, ""
	if end := sentenceEnd.FindStringIndex(sentence); end != nil {
		sentence, later = sentence[:end[0]], sentence[end[1]:]
	}
	switch {
	case alternative.MatchString(sentence):
	case match[1] != "" && lifted.MatchString(sentence):
		return statement{}
	case match[1] != "":
		said.verdict = Block
	case refusalMark.MatchString(text[:len(text)-len(bare)]), !joined.MatchString(said.rest):
	case !isPlainApproval(sentence), thenNo.MatchString(later), laterHedge.MatchString(later):
	default:
		said.verdict = Approve
	}
	return said
}

func (s statement) shouted() bool { return s.word == strings.ToUpper(s.word) }

// alone reports whether the word is a sentence by itself.
func (s statement) alone() bool {
	return undecorated(s.rest) == "" || strings.HasPrefix(s.rest, ". ")
}

// ofTests reports whether the word is one that tests and checks earn too.
func (s statement) ofTests() bool {
	word := strings.ToLower(s.word)
	return strings.HasPrefix(word, "pass") || strings.HasPrefix(word, "fail") || strings.HasPrefix(word, "accept") || word == "blocking"
}

// unlabelled is the verdict of a statement that nothing marks as one: "Block size is wrong" has none.
func (s statement) unlabelled() string {
	counts := strings.IndexFunc(undecorated(s.rest), unicode.IsDigit) == 0
	switch {
	case s.verdict == "", s.ofTests() && !s.alone() && (!s.shouted() || counts), strings.EqualFold(s.word, "blocking"):
		return ""
	case joined.MatchString(s.rest), s.shouted() && strings.HasPrefix(s.rest, " "), strings.Contains(s.word, " "):
		return s.verdict
	}
	return ""
}
