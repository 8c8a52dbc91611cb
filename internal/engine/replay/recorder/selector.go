package recorder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
	"assay/internal/engine/replay/scenario"
)

// kind orders the forms of selector, from the one that says most to a reader and survives most edits.
type kind int

const (
	byARIA kind = iota
	byCSS
	byPierce
	byText
	byXPath
)

var (
	ariaRole = pattern.Lazy(`\[\s*role\s*=\s*["']([^"']*)["']\s*\]`)
	ariaName = pattern.Lazy(`^\[\s*name\s*=\s*["'](.*)["']\s*\]$`)
	// rootElement is where a target is looked for, and so is no part of its selector.
	rootElement = pattern.Lazy(`^html( *> *| +)`)
	// xpathStep is all that the recorder writes: a tag with a position, or an attribute's value.
	xpathStep = pattern.Lazy(`^(//?)(\*|[A-Za-z][\w-]*)(?:\[(\d+)\]|\[@([\w-]+=(?:"[^"]*"|'[^']*'))\])?`)
)

// link is one selector of a chain, as a scenario would name it.
type link struct {
	kind       kind
	role, name string
	css        string
}

func (l link) String() string {
	switch {
	case l.kind != byARIA:
		return "css: " + policy.Quote(rootElement.ReplaceAllString(l.css, ""))
	case l.name == "":
		return "role: " + policy.Quote(l.role)
	default:
		return fmt.Sprintf("role: %s, name: %s", policy.Quote(l.role), policy.Quote(l.name))
	}
}

// target is a chain from the element up to its outermost container.
type target []link

// targets lists the alternatives that a scenario can express, best first.
func targets(selectors []chain) []target {
	var found []target
	for _, selector := range selectors {
		if t := targetOf(selector); len(t) > 0 {
			found = append(found, t)
		}
	}
	slices.SortStableFunc(found, func(a, b target) int { return cmp.Compare(a[0].kind, b[0].kind) })
	return found
}

func targetOf(selector chain) target {
	var links target
	for _, written := range slices.Backward(selector) {
		l, isUsable := linkOf(written)
		switch {
		case isUsable:
			links = append(links, l)
		case l.kind != byARIA || l.name != "":
			return nil
		}
		// A part with no name and no real role, such as the span in a button, leaves its named parent.
	}
	return links
}

func linkOf(written string) (l link, isUsable bool) {
	switch form, rest, _ := strings.Cut(written, "/"); form {
	case "aria":
		return ariaLink(rest)
	case "pierce":
		return link{kind: byPierce, css: rest}, rest != ""
	case "text":
		// The recorder shortens the text, so a part must match.
		return link{kind: byText, name: rest, css: `:text("` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ").Replace(rest) + `")`}, rest != ""
	case "xpath":
		css := xpathAsCSS(rest)
		return link{kind: byXPath, css: css}, css != ""
	default:
		return link{kind: byCSS, css: written}, strings.TrimSpace(written) != ""
	}
}

func ariaLink(written string) (l link, isUsable bool) {
	name := ariaRole.ReplaceAllString(written, "")
	l = link{kind: byARIA, role: scenario.AnyRole, name: strings.Join(strings.Fields(ariaName.ReplaceAllString(name, "$1")), " ")}
	match := ariaRole.FindStringSubmatch(written)
	if match == nil {
		return l, l.name != ""
	}
	// Chrome has words of its own, such as image and StaticText.
	l.role = strings.Replace(match[1], "image", "img", 1)
	return l, slices.Contains(scenario.NamedRoles(), l.role)
}

// xpathAsCSS is empty for a path that the recorder would not have written.
func xpathAsCSS(xpath string) string {
	var css strings.Builder
	for xpath != "" {
		match := xpathStep.FindStringSubmatch(xpath)
		if match == nil {
			return ""
		}
		axis, tag, position, attribute := match[1], match[2], match[3], match[4]
		if css.Len() > 0 {
			css.WriteString(map[string]string{"/": " > ", "//": " "}[axis])
		}
		css.WriteString(tag)
		switch {
		case attribute != "":
			fmt.Fprintf(&css, "[%s]", attribute)
		case position != "" && tag == "*":
			fmt.Fprintf(&css, ":nth-child(%s)", position)
		case position != "":
			fmt.Fprintf(&css, ":nth-of-type(%s)", position)
		}
		xpath = xpath[len(match[0]):]
	}
	return css.String()
}

// fields is the target as the inside of a YAML mapping. A frame is a path of child indexes.
func (t target) fields(frame []scalar) string {
	text := t[0].String()
	if outer := t[min(1, len(t)):]; len(outer) > 0 {
		text += ", within: {" + outer.fields(nil) + "}"
	}
	if last := len(frame) - 1; last >= 0 {
		iframe := target{{kind: byCSS, css: fmt.Sprintf(":nth-match(iframe, %d)", frame[last].whole()+1)}}
		text += ", frame: {" + iframe.fields(frame[:last]) + "}"
	}
	return text
}
