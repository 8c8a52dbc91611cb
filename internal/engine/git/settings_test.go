package git_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"assay/internal/engine/git"
	"assay/internal/engine/git/gittest"
)

func TestAUsersSettingsChangeNothing(t *testing.T) {
	source := gittest.New(t)
	source.Commit("base", map[string]string{"old": "moved\n", "list": "a\n"})
	source.Git("mv", "old", "new")
	base := source.Commit("move", nil)
	left := source.Commit("left", map[string]string{"list": "b\n"})
	source.Git("branch", "topic")
	source.Git("tag", "-am", "v1", "v1")
	source.Git("switch", "-qc", "right", base)
	right := source.Commit("right", map[string]string{"list": "c\n"})
	source.Write(map[string]string{"fresh": "x\n"})

	home := t.TempDir()
	for name, content := range map[string]string{
		"attributes":            "* merge=union text eol=crlf\n",
		"reference-transaction": "#!/bin/sh\nexit 1\n",
		"config": "[core]\nautocrlf\nsafecrlf\n[log]\nfollow\n[i18n]\ncommitEncoding=latin1\n[merge]\ndefault=union\n[push]\nfollowTags\n" +
			"[init]\ndefaultRefFormat=reftable\n[color]\nui=always\n",
	} {
		path := filepath.Join(home, "git", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	for name, value := range map[string]string{
		"XDG_CONFIG_HOME": home, "GIT_CONFIG_GLOBAL": filepath.Join(home, "git", "config"), "GIT_DEFAULT_HASH": "sha256", "GIT_ICASE_PATHSPECS": "1",
		"GIT_CONFIG_COUNT": "2", "GIT_CONFIG_KEY_0": "url." + source.Dir + ".insteadOf", "GIT_CONFIG_VALUE_0": "/alias",
		"GIT_CONFIG_KEY_1": "core.hooksPath", "GIT_CONFIG_VALUE_1": filepath.Join(home, "git"),
	} {
		t.Setenv(name, value)
	}
	ctx := t.Context()
	ok(source.Open().WorkingTree(ctx)).Close()
	mirror := ok(git.OpenBare(ctx, t.TempDir())).WithLogin("https://example.com/shop", "user:password")
	if err := mirror.Fetch(ctx, "/alias"); err != nil {
		t.Fatal(err)
	}
	if history := ok(mirror.History(ctx, left, "new", 9)); len(history) != 1 {
		t.Errorf("the history follows a rename: %v", history)
	}
	if _, conflicts, err := mirror.MergeTree(ctx, left, right); len(conflicts) != 1 {
		t.Errorf("the conflict is gone: %v, %v", conflicts, err)
	}
	edit := ok(mirror.CommitEdit(ctx, git.Edit{Parent: left, Author: git.Person{Name: "maintainer"}, Message: "Café"}))
	if message := ok(mirror.Commits(ctx, "", edit))[0].Message; message != "Café" {
		t.Errorf("the message is %q", message)
	}
	tree, dir := ok(mirror.Tree(ctx, left)), t.TempDir()
	defer tree.Close()
	if err := tree.Checkout(ctx, dir); err != nil {
		t.Fatal(err)
	}
	if content := string(ok(os.ReadFile(filepath.Join(dir, "list")))); content != "b\n" {
		t.Errorf("the checkout holds %q", content)
	}
	source.Git("-c", "core.hooksPath=none", "tag", "-d", "v1")
	if err := mirror.Push(ctx, source.Dir, "topic", left, edit); err != nil || source.Git("tag") != "" {
		t.Errorf("the push failed, or brought a deleted tag back: %v", err)
	}
}

func TestARepositoryWithSHA256IDs(t *testing.T) {
	t.Parallel()
	source := gittest.New(t)
	if err := os.RemoveAll(filepath.Join(source.Dir, ".git")); err != nil {
		t.Fatal(err)
	}
	source.Git("init", "--quiet", "--initial-branch=main", "--object-format=sha256")
	head := source.Commit("base", map[string]string{"kept": "kept"})
	source.Write(map[string]string{"fresh": "x"})
	commit, bundle, err := source.Open().BundleWorkingTree(t.Context(), head, git.Person{Name: "author"}, "Work")
	mirror := ok(git.OpenBare(t.Context(), t.TempDir()))
	if err := errors.Join(err, mirror.Fetch(t.Context(), source.Dir), mirror.Unbundle(t.Context(), bytes.NewReader(bundle))); err != nil {
		t.Fatal(err)
	}
	if !ok(mirror.Contains(t.Context(), commit, head)) {
		t.Error("the mirror lacks the snapshot")
	}
}
