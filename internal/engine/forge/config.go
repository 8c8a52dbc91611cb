package forge

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"assay/internal/engine/pattern"
)

// Config says where a repository is.
type Config struct {
	Kind Kind
	// Server is the forge's web address, such as https://github.com or https://example.com/gitlab.
	Server string
	// Project is "owner/name"; on GitLab, with any subgroups.
	Project string
	Token   string
}

var (
	pathSegment = pattern.Lazy(`^[\w.+-]+$`)
	tokenText   = pattern.Lazy(`^[!-~]+$`)
)

// Locate splits a repository's web or clone address into [Config.Server] and [Config.Project].
// A GitLab that is served below a path cannot be told from a group: give its two parts yourself.
func Locate(kind Kind, address string) (server, project string, err error) {
	parsed, err := parseServer(address)
	if err != nil {
		return "", "", err
	}
	path, _, _ := strings.Cut(parsed.Path, "/-/")
	segments := strings.Split(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	prefix := 0
	if kind == Gitea {
		prefix = max(0, len(segments)-2)
	}
	project = strings.Join(segments[prefix:], "/")
	if err := checkProject(kind, project); err != nil {
		return "", "", err
	}
	root := url.URL{Scheme: parsed.Scheme, Host: parsed.Host}
	return strings.TrimSuffix(root.JoinPath(segments[:prefix]...).String(), "/"), project, nil
}

// parseServer does not repeat the address in its errors, since it may hold a password.
func parseServer(address string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Host == "" || (parsed.Scheme != "https" && parsed.Scheme != "http") {
		return nil, errors.New("the forge's address must start with https:// or http://")
	}
	if parsed.User != nil {
		return nil, errors.New("take the credentials out of the forge's address, and give the token by itself")
	}
	return &url.URL{Scheme: parsed.Scheme, Host: strings.ToLower(parsed.Host), Path: strings.TrimRight(parsed.Path, "/")}, nil
}

func checkProject(kind Kind, project string) error {
	segments := strings.Split(project, "/")
	valid := len(segments) == 2 || (kind == GitLab && len(segments) > 2)
	for _, segment := range segments {
		valid = valid && pathSegment.MatchString(segment) && strings.Trim(segment, ".") != ""
	}
	if !valid {
		return fmt.Errorf("%q does not name a repository: write it as owner/name", project)
	}
	return nil
}

// New makes a client. It calls nothing yet.
func New(config Config) (Client, error) {
	server, err := parseServer(config.Server)
	if err != nil {
		return nil, err
	}
	if err := checkProject(config.Kind, config.Project); err != nil {
		return nil, err
	}
	token := strings.TrimSpace(config.Token)
	if !tokenText.MatchString(token) {
		return nil, errors.New("give the forge's access token, on one line and without spaces")
	}
	switch config.Kind {
	case GitHub:
		return newGitHub(server, config.Project, token), nil
	case Gitea:
		return newGitea(server, config.Project, token), nil
	case GitLab:
		return newGitLab(server, config.Project, token), nil
	default:
		return nil, fmt.Errorf("%q is not a known forge: use github, gitea or gitlab", config.Kind)
	}
}
