package sandbox

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// managers keep their toolchains in the user's home, unless a variable names another place.
var managers = map[string]string{
	"RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv", "RBENV_ROOT": ".rbenv", "ASDF_DATA_DIR": ".asdf",
	"VOLTA_HOME": ".volta", "MISE_DATA_DIR": ".local/share/mise",
}

// ToolchainVariables lead version managers to their toolchains from a command whose home is empty,
// and package managers to the certificates that this process trusts.
func ToolchainVariables() map[string]string {
	home, _ := os.UserHomeDir() // with no home, only the variables count
	found := trustedCertificates()
	for variable, usual := range managers {
		folder := os.Getenv(variable)
		if folder == "" {
			folder = filepath.Join(home, usual)
		}
		if filepath.IsAbs(folder) && exists(folder) {
			found[variable] = folder
		}
	}
	return found
}

// toolchains lists what the programs on PATH need, with each folder before those inside it.
func toolchains(home string) []string {
	s := search{home: resolved(home), seen: map[string]bool{}, found: slices.Collect(maps.Values(ToolchainVariables()))}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(folder) {
			s.addPrograms(filepath.Clean(folder))
		}
	}
	slices.Sort(s.found)
	return slices.DeleteFunc(slices.Compact(s.found), s.isShared)
}

type search struct {
	home  string
	seen  map[string]bool
	found []string
}

// isShared reports whether a folder holds much besides programs.
func (s *search) isShared(folder string) bool {
	folder = resolved(folder)
	return within(s.home, folder) || within(resolved(os.TempDir()), folder) ||
		slices.Contains([]string{"/", "/tmp", "/var", "/run", "/opt", "/srv", "/home", filepath.Join(s.home, ".local")}, folder)
}

// addPrograms adds a folder of programs, its installation, and the same for each program that links elsewhere.
func (s *search) addPrograms(folder string) {
	if s.seen[folder] || s.isShared(folder) {
		return
	}
	s.seen[folder] = true
	s.found = append(s.found, folder, s.installation(folder), s.installation(resolved(folder)))
	entries, _ := os.ReadDir(folder) // PATH may name what is not there
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			s.addLinked(filepath.Join(resolved(folder), entry.Name()))
		}
	}
}

// addLinked follows a program's links one by one, since each has to be there.
func (s *search) addLinked(program string) {
	if info, err := os.Stat(program); err != nil || info.IsDir() || info.Mode()&0o111 == 0 {
		return
	}
	for {
		target, err := os.Readlink(program)
		if err != nil {
			return
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(resolved(filepath.Dir(program)), target)
		}
		program = filepath.Clean(target)
		switch folder := filepath.Dir(program); {
		case slices.ContainsFunc(system, func(shown string) bool { return within(folder, shown) }):
		case filepath.Base(folder) == "bin":
			s.addPrograms(folder)
		default:
			s.found = append(s.found, program, s.installation(folder))
		}
	}
}

// installation gives the folder around a folder of programs, if that looks like a toolchain and not like a checkout.
func (s *search) installation(programs string) string {
	for above := programs; above != "/"; above = filepath.Dir(above) {
		if filepath.Base(above) == "node_modules" {
			return above
		}
	}
	parent := filepath.Dir(programs)
	has := func(name string) bool { return exists(filepath.Join(parent, name)) }
	switch {
	case !slices.Contains([]string{"bin", "sbin", "shims", "condabin"}, filepath.Base(programs)):
	case s.isShared(parent):
		if has("lib") && parent == filepath.Join(s.home, ".local") {
			return filepath.Join(parent, "lib")
		}
	case has("shims"), (has("lib") || has("libexec")) && !has(".git"):
		return parent
	}
	return programs
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
