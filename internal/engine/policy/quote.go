package policy

import (
	"strconv"

	"github.com/goccy/go-yaml/token"

	"assay/internal/engine/pattern"
)

var plainText = pattern.Lazy(`^[\w./][\w./ -]*$`)

// Quote writes text as one YAML value, with quotes only where it needs them.
func Quote(text string) string {
	if plainText.MatchString(text) && !token.IsNeedQuoted(text) {
		return text
	}
	return strconv.Quote(text)
}
