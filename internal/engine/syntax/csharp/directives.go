package csharp

import (
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// directive is a preprocessor line. They are read from the text, since the grammar loses those that
// stand inside a declaration's head.
type directive struct {
	start          int
	word, argument string
}

var (
	directiveLine = pattern.Lazy(`^#\s*(\w*)(.*?)(//.*)?$`)
	expression    = pattern.Lazy(`^[ (!]*[\pL\w]+[ )]*((&&|\|\||==|!=)[ (!]*[\pL\w]+[ )]*)*$`)
)

func directives(tree *cst.Tree) []directive {
	source := tree.Source()
	var found []directive
	scan := func(from, to int) {
		for {
			at := strings.IndexByte(source[from:to], '#')
			if at < 0 {
				return
			}
			from += at + 1
			if _, first := tree.Indent(from - 1); first {
				line, _, _ := strings.Cut(source[from-1:], "\n")
				match := directiveLine.FindStringSubmatch(strings.TrimSpace(line))
				found = append(found, directive{from - 1, match[1], syntax.OneLine(match[2])})
			}
		}
	}
	covered := 0
	for n := range tree.Root().Walk() {
		if n.Start() >= covered && (n.Kind() == "comment" || slices.Contains(literals, n.Kind())) {
			scan(covered, n.Start())
			covered = n.End()
		}
	}
	scan(covered, len(source))
	return found
}

// wellFormed reports whether a directive is whole, and alone on its line.
func (d directive) wellFormed() bool {
	switch d.word {
	case "if", "elif":
		return expression.MatchString(d.argument) && strings.Count(d.argument, "(") == strings.Count(d.argument, ")")
	case "else", "endif":
		return d.argument == ""
	case "define", "undef", "nullable", "pragma":
		return d.argument != "" && !strings.ContainsAny(d.argument, ";=")
	}
	return true
}

// preprocessor is what the directives so far have put in force.
type preprocessor struct {
	// branches holds the chain of tests of each open #if.
	branches []string
	// settings holds the #define, #nullable and #pragma lines in force, by what they set.
	settings map[string]string
}

// stretch is the text from one directive to the next.
type stretch struct {
	start int
	// branches are the open #if arms; all has the settings too.
	branches, all []syntax.Condition
}

type stretches []stretch

// maxSettings is the number of settings past which they are told as one condition.
const maxSettings = 16

func readStretches(tree *cst.Tree) stretches {
	all := stretches{{start: -1}}
	p := preprocessor{settings: map[string]string{}}
	for _, d := range directives(tree) {
		p.apply(d)
		s := stretch{start: d.start}
		for _, branch := range p.branches {
			s.branches = append(s.branches, syntax.Condition{Key: strings.ReplaceAll(branch, " ", ""), Text: branch})
		}
		s.all = slices.Clone(s.branches)
		settings := slices.Sorted(maps.Values(p.settings))
		if len(settings) > maxSettings {
			summary := "many directives, " + new(cst.Hasher).Text(strings.Join(settings, "\n")).Sum().String()
			p.settings, settings = map[string]string{"": summary}, []string{summary}
		}
		for _, setting := range settings {
			s.all = append(s.all, syntax.When(setting))
		}
		all = append(all, s)
	}
	return all
}

func (all stretches) at(offset int) stretch {
	next, _ := slices.BinarySearchFunc(all, offset, func(s stretch, offset int) int { return s.start - offset })
	return all[next-1]
}

func (p *preprocessor) apply(d directive) {
	line, last := strings.TrimSpace("#"+d.word+" "+d.argument), len(p.branches)-1
	switch {
	case d.word == "if":
		p.branches = append(p.branches, line)
	case (d.word == "elif" || d.word == "else") && last >= 0:
		p.branches[last] += " " + line
	case d.word == "endif" && last >= 0:
		p.branches = p.branches[:last]
	case d.word == "define" || d.word == "undef":
		p.set("symbol "+d.argument, line, false)
	case d.word == "nullable":
		setting, target, _ := strings.Cut(d.argument, " ")
		for _, context := range []string{"annotations", "warnings"} {
			if target == "" || target == context {
				p.set("nullable "+context, "#nullable "+setting+" "+context, setting == "restore")
			}
		}
	case d.word == "pragma" && strings.HasPrefix(d.argument, "warning "):
		p.warnings(strings.Fields(strings.ReplaceAll(d.argument, ",", " "))[1:])
	}
}

func (p *preprocessor) warnings(words []string) {
	if len(words) == 0 {
		return
	}
	action, codes := words[0], words[1:]
	if len(codes) == 0 {
		if action == "restore" && len(p.branches) == 0 {
			maps.DeleteFunc(p.settings, func(key, _ string) bool { return strings.HasPrefix(key, "warning ") })
		}
		codes = []string{"all"}
	}
	for _, code := range codes {
		p.set("warning "+code, "#pragma warning "+action+" "+code, action == "restore" && (code == "all" || p.settings["warning all"] == ""))
	}
}

// set records a setting. One in a branch may not be reached, so it adds to the one before it, unless
// it restores what the same branch set.
func (p *preprocessor) set(key, line string, restores bool) {
	under := ""
	if len(p.branches) > 0 {
		under = " under " + strings.Join(p.branches, ", ")
	}
	earlier := p.settings[key]
	switch {
	case restores && strings.HasSuffix(earlier, under) && (under == "" || !strings.Contains(earlier, ", then ")):
		delete(p.settings, key)
	case under == "" || earlier == "":
		p.settings[key] = line + under
	default:
		p.settings[key] = earlier + ", then " + line + under
	}
}
