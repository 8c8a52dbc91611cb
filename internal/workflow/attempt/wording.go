package attempt

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/models"
)

// What a sentence of the template quotes.
const (
	maxQuote = 300
	maxNamed = 3
)

// explained lets a reason that is a sentence of its own follow as one.
func explained(claim, reason string) string {
	if first, _ := utf8.DecodeRuneInString(reason); unicode.IsUpper(first) {
		return because(claim, ". ", reason)
	}
	return because(claim, ": ", reason)
}

func because(claim, joint, reason string) string {
	if reason == "" {
		return sentence(claim)
	}
	return sentence(claim + joint + reason)
}

func sentence(text string) string {
	if strings.TrimRight(text, ".!?…") != text {
		return text
	}
	return text + "."
}

// quote puts text on one short line.
func quote(text string) string {
	return models.Shorten(strings.Join(strings.Fields(text), " "), maxQuote)
}

func named(names []string) string {
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more", named(names[:maxNamed]), len(names)-maxNamed)
	}
	return quote(strings.Join(names, ", "))
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
