package git

import (
	"encoding/base64"
	"fmt"
	"os"
	"strconv"
)

// WithLogin returns the repository ready to send "user:password" to one URL.
// The login travels in the environment, after the settings that are there already, so no process list or error message shows it.
func (r *Repo) WithLogin(url, login string) *Repo {
	next, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset means none
	return r.with(fmt.Sprintf("GIT_CONFIG_COUNT=%d", next+1), fmt.Sprintf("GIT_CONFIG_KEY_%d=http.%s.extraHeader", next, url),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=Authorization: Basic %s", next, base64.StdEncoding.EncodeToString([]byte(login))))
}
