package repo

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/models"
)

var scpLike = pattern.Lazy(`^([\w.-]+@)?\w[\w.-]*:[^:-]`)

// parseSource accepts a full path or a git URL, and takes the login out of an HTTP one.
func parseSource(written string) (source, login string, err error) {
	source = strings.TrimSpace(written)
	if err := models.CheckLine("source", source); err != nil {
		return "", "", err
	}
	switch {
	case strings.HasPrefix(source, "-"):
		return "", "", models.Errorf(models.Invalid, "A source cannot start with a dash. Give a full path or a git URL.")
	case filepath.IsAbs(source):
		return filepath.Clean(source), "", nil
	case strings.Contains(source, "://"):
		return parseURL(source)
	case scpLike.MatchString(source):
		return source, "", nil
	}
	return "", "", models.Errorf(models.Invalid,
		"%q is neither a full path nor a git URL. Give one such as /srv/git/shop or https://example.com/team/shop.git.", source)
}

func parseURL(written string) (source, login string, err error) {
	parsed, err := url.Parse(written)
	if err != nil || !slices.Contains([]string{"https", "http", "ssh", "git", "file"}, parsed.Scheme) {
		return "", "", models.Errorf(models.Invalid, "The source must be a valid https, http, ssh, git or file URL.")
	}
	if parsed.User != nil && strings.HasPrefix(parsed.Scheme, "http") {
		password, _ := parsed.User.Password()
		login, parsed.User = parsed.User.Username()+":"+password, nil
	}
	return parsed.String(), login, nil
}
