package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Activity is a commit with the files that it changed. A merge lists none.
type Activity struct {
	ID      string
	Parents []string
	Author  string
	Subject string
	Time    time.Time
	// A rename is one change, whose sides have different paths.
	Changes []Change
}

// ActivitySince lists at most limit commits of head that were made since a moment, each before its parents.
func (r *Repo) ActivitySince(ctx context.Context, head string, since time.Time, limit int) ([]Activity, error) {
	out, err := r.output(ctx, nil, "log", "-z", "--raw", "--root", "--no-abbrev", "--find-renames", "--date-order",
		"--no-show-signature", "--no-relative", "--no-color", "--diff-merges=off", "--encoding=UTF-8",
		"--format=%H %ct %P%x00%an%x00%s", "--max-count="+strconv.Itoa(limit), fmt.Sprintf("--max-age=%d", max(since.Unix(), 0)),
		"--end-of-options", head, "--")
	if err != nil {
		return nil, err
	}
	var commits []Activity
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 3; {
		words := strings.Fields(fields[0])
		if len(words) < 2 {
			return nil, fmt.Errorf("git log: cannot read %q", fields[0])
		}
		if !strings.HasPrefix(words[0], ":") {
			seconds, _ := strconv.ParseInt(words[1], 10, 64) // git prints nothing for a malformed date
			commits = append(commits, Activity{ID: words[0], Parents: words[2:], Author: fields[1], Subject: fields[2], Time: time.Unix(seconds, 0).UTC()})
			fields = fields[3:]
			continue
		}
		paths := fields[1:2]
		if strings.HasPrefix(words[4], "R") {
			paths = fields[1:3]
		}
		last := &commits[len(commits)-1]
		last.Changes = append(last.Changes, Change{
			Path: paths[len(paths)-1], Before: rawSide(paths[0], words[0][1:], words[2]), After: rawSide(paths[len(paths)-1], words[1], words[3]),
		})
		fields = fields[1+len(paths):]
	}
	return commits, nil
}

func rawSide(path, mode, id string) *File {
	if mode == "000000" {
		return nil
	}
	return &File{Path: path, Mode: Mode(mode), ID: id}
}

// Blobs makes a tree that no commit has: each path holds the blob with the given id.
func (r *Repo) Blobs(ctx context.Context, ids map[string]string) (*Tree, error) {
	objects := r.catFile(ctx)
	tree := &Tree{repo: r, objects: objects}
	var request strings.Builder
	for path, id := range ids {
		tree.files = append(tree.files, File{Path: path, Mode: Regular, ID: id})
		request.WriteString(id + "\n")
	}
	out, err := r.output(ctx, strings.NewReader(request.String()), "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return nil, err
	}
	sizes := strings.Split(string(out), "\n")
	for i, file := range tree.files {
		if objects.sizes[file.ID], err = strconv.ParseInt(sizes[i], 10, 64); err != nil {
			return nil, unreadable(file.ID, errMissing)
		}
	}
	slices.SortFunc(tree.files, byPath)
	return tree, nil
}
