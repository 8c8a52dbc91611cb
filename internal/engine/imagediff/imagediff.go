// Package imagediff finds the pixels in which two PNG images differ. It is exact unless told otherwise.
package imagediff

import (
	"bytes"
	"image"
)

// Diff compares two images that are aligned at the top left.
type Diff struct {
	// Before and After are the images' sizes.
	Before, After image.Point
	// Pixels counts those that differ or that only one image has.
	Pixels int
	// Regions enclose every changed pixel, from top to bottom.
	Regions []image.Rectangle

	before, after *picture
	tolerance     int
	// changedRows lists the rows that hold a changed pixel.
	changedRows []int
}

// Compare compares two PNG files. Each of a pixel's channels may be off by a tolerance, out of 255. Equal files are not decoded.
func Compare(beforePNG, afterPNG []byte, tolerance int) (*Diff, error) {
	if bytes.Equal(beforePNG, afterPNG) {
		size, err := Size(beforePNG)
		return &Diff{Before: size, After: size}, err
	}
	before, after, err := decodeBoth(beforePNG, afterPNG)
	if err != nil {
		return nil, err
	}
	diff := &Diff{Before: before.size, After: after.size, before: before, after: after, tolerance: tolerance}
	both := diff.bounds()
	if err := checkSize(both.Size()); err != nil {
		return nil, err
	}
	cells := newGrid(both)
	for y := range both.Dy() {
		known := diff.Pixels
		for from, to := range diff.runs(y) {
			diff.Pixels += to - from
			cells.mark(from, to, y)
		}
		if diff.Pixels > known {
			diff.changedRows = append(diff.changedRows, y)
		}
	}
	diff.Regions = cells.regions()
	return diff, nil
}

func (d *Diff) bounds() image.Rectangle {
	return image.Rect(0, 0, max(d.Before.X, d.After.X), max(d.Before.Y, d.After.Y))
}
