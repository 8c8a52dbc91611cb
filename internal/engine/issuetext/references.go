package issuetext

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"assay/internal/engine/pattern"
)

// Reference is an issue that a text names: "#12", or with a Prefix "A-12".
type Reference struct {
	// Prefix is in upper case.
	Prefix string `json:"prefix,omitempty"`
	Number int    `json:"number"`
	Closes bool   `json:"closes,omitempty"`
	// Withdrawn replaces Closes in a commit that was reverted.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

var (
	reference = pattern.Lazy(`(?:^|[^\pL\pN_/&#=-])(#|[A-Za-z][A-Za-z0-9]*-)(\d{1,9})\b`)
	closing   = pattern.Lazy(`(?i)(?:^|[^\pL\pN_/-])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)\s*:?\s*(?:issues?\s+)?$`)
	denied    = pattern.Lazy(`(?i)(?:` + denial + `)\s+(?:(?:\pL+ly|yet|quite|even|always|help|to|an?|the)\s+)*\pL+\s*:?\s*(?:issues?\s+)?$`)
	listed    = pattern.Lazy(`(?i)^\s*(?:,|&|,?\s*and)\s*$`)
	quoted    = pattern.Lazy(`"[^"]*"|“[^”]*”|‘[^’]*’|\B'[^']*'\B|~~.*?~~|https?://\S+`)
	codeTag   = pattern.Lazy(`(?i)^<(/?)(?:code|pre|kbd|samp|tt|q|s|del)[\s>]`)
)

// denial is the words after which "fix #1" is not a claim to have fixed it.
const denial = `\b(?:not|never|cannot|wont|cant|dont|doesnt|didnt|no\s+longer|partly|partially|partial|almost|nearly|half|` +
	`(?:fail(?:s|ed)?|unable|tr(?:y|ies|ied|ying)|attempt(?:s|ed|ing)?|needs?|yet)\s+to)|n['’]t|\btodo:?`

// gap stands where code or a quote was, so that the words around it are not read as neighbours.
const gap = " … "

// References lists the issues that Markdown or a commit message names outside code and quotes. Text that CheckShape refuses names none.
func References(message string) []Reference {
	if message = message[:min(len(message), maxMessage)]; CheckShape(message) != nil {
		return nil
	}
	document, source := parse(revertedSubject.ReplaceAllString(message, gap))
	var found []Reference
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node.(type) {
		case *ast.Blockquote:
			return ast.WalkSkipChildren, nil
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
			if entering {
				found = append(found, referencesIn(quoted.ReplaceAllString(prose(node, source), gap))...)
			}
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return found
}

// prose is a block's words without its code, and without links, which may be to another tracker's issue of that number.
func prose(block ast.Node, source []byte) string {
	var words strings.Builder
	inCode := false
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan, *ast.Link, *ast.Image, *ast.AutoLink:
			words.WriteString(gap)
			return ast.WalkSkipChildren, nil
		case *ast.RawHTML:
			if tag := codeTag.FindSubmatch(node.Segments.Value(source)); tag != nil {
				inCode = len(tag[1]) == 0
				words.WriteString(gap)
			}
		}
		if entering && !inCode {
			writeText(&words, node, source)
		}
		return ast.WalkContinue, nil
	})
	return words.String()
}

func referencesIn(words string) (found []Reference) {
	end, closes := 0, false
	for _, at := range reference.FindAllStringSubmatchIndex(words, -1) {
		before := words[end:at[2]]
		closes = closes && listed.MatchString(before) || closing.MatchString(before) && !denied.MatchString(before)
		number, _ := strconv.Atoi(words[at[4]:at[5]]) // nine digits always fit
		found = append(found, Reference{Prefix: strings.ToUpper(words[at[2] : at[3]-1]), Number: number, Closes: closes})
		end = at[1]
	}
	return found
}

// Named maps the number of each issue with a repo's prefix, which may be "", to whether a reference closes it.
func Named(prefix string, references []Reference) map[int]bool {
	named := map[int]bool{}
	for _, each := range references {
		if strings.EqualFold(each.Prefix, prefix) {
			named[each.Number] = named[each.Number] || each.Closes
		}
	}
	return named
}
