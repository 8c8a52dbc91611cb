package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"assay/internal/engine/forge"
)

type pipeline struct {
	id          int64
	commit, ref string
}

// StartPipeline runs the project's own CI on a GitLab merge request, and returns the pipeline's id.
func (s *Server) StartPipeline(number int64) int64 {
	defer s.lock()()
	p := s.pulls[number-1]
	p.pipeline = &pipeline{id: 5000 + number, commit: p.head, ref: s.Kind.PullRef(number)}
	return p.pipeline.id
}

// StartMergedPipeline is StartPipeline for a project with merged results pipelines. It returns the trial merge that the pipeline tests.
func (s *Server) StartMergedPipeline(number int64) (commit string) {
	defer s.lock()()
	p := s.pulls[number-1]
	target := s.tips()[p.Target]
	commit = s.mustGit("commit-tree", s.mustGit("merge-tree", "--write-tree", target, p.head), "-m", "Trial", "-p", target, "-p", p.head)
	p.pipeline = &pipeline{id: 6000 + number, commit: commit, ref: fmt.Sprintf("refs/merge-requests/%d/merge", number)}
	return commit
}

func (g gitLab) getCommit(w http.ResponseWriter, r *http.Request) {
	if commit := r.PathValue("commit"); g.hasCommit(commit) {
		reply(w, http.StatusOK, object{"id": commit, "parent_ids": strings.Fields(g.mustGit("rev-parse", commit+"^@"))})
	} else {
		refuse(w, http.StatusNotFound, "404 Commit Not Found")
	}
}

func (g gitLab) hasPipeline(wanted pipeline) bool {
	return slices.ContainsFunc(g.pulls, func(p *pull) bool { return p.pipeline != nil && *p.pipeline == wanted })
}

func (g gitLab) postStatus(w http.ResponseWriter, r *http.Request) {
	field, commit := fields(r), r.PathValue("commit")
	if !g.hasCommit(commit) {
		refuse(w, http.StatusNotFound, "404 Commit Not Found")
		return
	}
	holder, _, _ := strings.Cut(g.mustGit("for-each-ref", "--format=%(refname:lstrip=2)", "--contains", commit, "refs/heads"), "\n")
	status := Status{
		State:   map[string]forge.State{"pending": forge.Pending, "success": forge.Success, "failed": forge.Failure}[field("state")],
		Context: cmp.Or(field("name"), field("context"), "default"), Description: field("description"), URL: field("target_url"),
		Ref: cmp.Or(field("ref"), holder),
	}
	status.Pipeline, _ = strconv.ParseInt(field("pipeline_id"), 10, 64)
	switch {
	case status.State == "":
		reply(w, http.StatusBadRequest, object{"error": "state does not have a valid value"})
	case status.Ref == "":
		refuse(w, http.StatusNotFound, "404 References for commit Not Found")
	case status.Pipeline != 0 && !g.hasPipeline(pipeline{status.Pipeline, commit, status.Ref}):
		refuse(w, http.StatusNotFound, "404 Pipeline for pipeline_id, sha and ref Not Found")
	case max(utf8.RuneCountInString(status.Description), len(status.URL), len(status.Ref)) > 255:
		reply(w, http.StatusBadRequest, object{"message": object{"description": []string{"is too long (maximum is 255 characters)"}}})
	case status.State == forge.Pending && g.stateOf(commit, status) == forge.Pending:
		refuse(w, http.StatusBadRequest, `Cannot transition status via :enqueue from :pending (Reason(s): Status cannot transition via "enqueue")`)
	default:
		g.statuses[commit] = append(g.statuses[commit], status)
		reply(w, http.StatusCreated, object{"id": len(g.statuses[commit]), "status": field("state"), "name": status.Context})
	}
}

// stateOf is the present state of the status that a new one would replace.
func (g gitLab) stateOf(commit string, status Status) forge.State {
	for _, earlier := range slices.Backward(g.statuses[commit]) {
		if earlier.Context == status.Context && earlier.Ref == status.Ref {
			return earlier.State
		}
	}
	return ""
}
