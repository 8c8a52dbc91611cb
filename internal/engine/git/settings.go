package git

import (
	"os"
	"slices"
)

// fixedSettings override those of a user's own that would change what a command of Assay's prints or does.
// The settings that say how a remote is reached, and what the files of a checkout mean, stay the user's.
var fixedSettings = asOptions(
	"core.hooksPath="+os.DevNull, // a source that is pushed to still runs its own
	"core.safecrlf=false",
	"i18n.commitEncoding=UTF-8",
	"log.follow=false",
	"diff.orderFile="+os.DevNull,
	"merge.default=text",
	"merge.renames=true",
	"merge.directoryRenames=conflict",
	"merge.renormalize=false",
	"merge.conflictStyle=merge",
	"push.followTags=false",
	"push.recurseSubmodules=no",
)

func asOptions(settings ...string) (options []string) {
	for _, setting := range settings {
		options = append(options, "-c", setting)
	}
	return options
}

// withoutMachineAttributes heeds only the attributes that the repository itself has.
// Those of a user could change line ends, or merge a conflict away.
func (r *Repo) withoutMachineAttributes() *Repo {
	plain := r.with("GIT_ATTR_NOSYSTEM=1")
	plain.options = slices.Concat(r.options, asOptions("core.attributesFile="+os.DevNull))
	return plain
}
