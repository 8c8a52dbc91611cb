package golden

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"assay/internal/engine/check"
	"assay/internal/engine/imagediff"
	"assay/internal/engine/replay/record"
)

// comparison collects the differences of two records, and keeps their evidence. It stops at its first error.
type comparison struct {
	keep        func([]byte) (string, error)
	hasEvidence bool
	tolerance   int
	differences []Difference
	err         error
}

// compare lists every channel in which two records differ. An empty record stands for no baseline.
func compare(ctx context.Context, in *check.Input, before, after *record.Record, tolerance int) ([]Difference, error) {
	c := &comparison{
		keep:        func(content []byte) (string, error) { return in.Keep(ctx, content) },
		hasEvidence: in.Artifacts != nil,
		tolerance:   tolerance,
		differences: []Difference{},
	}
	old, current := byName(before), byName(after)
	seen := map[string]bool{}
	for _, snapshot := range slices.Concat(after.Snapshots, before.Snapshots) {
		name := snapshot.Name
		if seen[name] {
			continue
		}
		seen[name] = true
		c.images(name, screenshotOf(old[name]), screenshotOf(current[name]))
		c.texts(Accessibility, name, old[name].AccessibilityText(), current[name].AccessibilityText())
		c.texts(State, name, old[name].StateText(), current[name].StateText())
	}
	c.texts(Trace, "", before.TraceText(), after.TraceText())
	c.texts(Requests, "", before.RequestsText(), after.RequestsText())
	c.texts(Downloads, "", before.DownloadsText(), after.DownloadsText())
	c.texts(PageErrors, "", before.ErrorsText(), after.ErrorsText())
	return c.differences, c.err
}

func byName(r *record.Record) map[string]*record.Snapshot {
	snapshots := map[string]*record.Snapshot{}
	for i := range r.Snapshots {
		snapshots[r.Snapshots[i].Name] = &r.Snapshots[i]
	}
	return snapshots
}

func screenshotOf(snapshot *record.Snapshot) record.Screenshot {
	if snapshot == nil {
		return record.Screenshot{}
	}
	return snapshot.Screenshot
}

func (c *comparison) texts(channel Channel, step, before, after string) {
	if before != after {
		difference := Difference{Channel: channel, Step: step, Summary: summariseText(before, after), Hash: hashEdits(channel, before, after)}
		c.add(difference, []byte(before), []byte(after))
	}
}

// hashEdits identifies the lines that went and came, whatever lines stand around them.
func hashEdits(channel Channel, before, after string) string {
	old, current := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	edits := []byte(channel)
	for _, edit := range lcs.DiffLines(old, current) {
		edits = fmt.Appendf(edits, " %q %q", old[edit.Start:edit.End], current[edit.ReplStart:edit.ReplEnd])
	}
	return record.Sum(edits)
}

func (c *comparison) images(step string, before, after record.Screenshot) {
	if before.SHA256 == after.SHA256 || c.err != nil {
		return
	}
	difference := Difference{Channel: Screenshot, Step: step, Image: &Image{Regions: []Region{}}}
	difference.Hash = record.Sum([]byte(before.SHA256 + " " + after.SHA256))
	var size image.Point
	switch {
	case before.PNG == nil:
		size, c.err = imagediff.Size(after.PNG)
		difference.Summary, difference.Image.AfterSize = "the snapshot is new", sizeOf(size)
	case after.PNG == nil:
		size, c.err = imagediff.Size(before.PNG)
		difference.Summary, difference.Image.BeforeSize = "the snapshot is gone", sizeOf(size)
	default:
		var diff *imagediff.Diff
		// Another encoder may write the same pixels as other bytes.
		if diff, c.err = imagediff.Compare(before.PNG, after.PNG, c.tolerance); c.err != nil || diff.Pixels == 0 {
			return
		}
		difference.Image, difference.Hash = c.mark(diff), diff.Hash()
		difference.Image.Masks = masksOf(before, after)
		difference.Summary = summarisePixels(difference.Image)
	}
	difference.Image.Masks = masksOf(before, after)
	c.add(difference, before.PNG, after.PNG)
}

func (c *comparison) mark(diff *imagediff.Diff) *Image {
	marked := &Image{BeforeSize: sizeOf(diff.Before), AfterSize: sizeOf(diff.After), Pixels: diff.Pixels, Shift: diff.Shift()}
	for _, region := range diff.Regions {
		marked.Regions = append(marked.Regions, Region{X: region.Min.X, Y: region.Min.Y, Width: region.Dx(), Height: region.Dy()})
	}
	if c.hasEvidence {
		var overlay []byte
		overlay, c.err = diff.Overlay()
		marked.Overlay = c.store(overlay)
	}
	return marked
}

// masksOf lists where either side hid an element. They are only shown: a baseline cannot exempt pixels.
func masksOf(before, after record.Screenshot) []Region {
	var masks []Region
	seen := map[record.Box]bool{}
	for _, box := range slices.Concat(after.Masks, before.Masks) {
		if !seen[box] {
			seen[box], masks = true, append(masks, Region(box))
		}
	}
	return masks
}

func (c *comparison) add(difference Difference, before, after []byte) {
	difference.Before, difference.After = c.store(before), c.store(after)
	c.differences = append(c.differences, difference)
}

func (c *comparison) store(content []byte) (hash string) {
	if len(content) > 0 && c.err == nil {
		hash, c.err = c.keep(content)
	}
	return hash
}

func sizeOf(size image.Point) Size { return Size{Width: size.X, Height: size.Y} }
