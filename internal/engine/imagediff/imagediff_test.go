package imagediff_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/engine/imagediff"
)

// page is a white PNG with the least possible change at some points.
func page(t rapid.TB, width, height int, changed ...image.Point) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	for _, point := range changed {
		picture.Set(point.X, point.Y, color.RGBA{R: 255, G: 255, B: 254, A: 255})
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func TestEveryChangedPixelIsCountedMarkedAndEnclosed(t *testing.T) {
	t.Parallel()
	point := rapid.Custom(func(t *rapid.T) image.Point {
		return image.Pt(rapid.IntRange(0, 99).Draw(t, "x"), rapid.IntRange(0, 79).Draw(t, "y"))
	})
	rapid.Check(t, func(t *rapid.T) {
		points := rapid.SliceOfDistinct(point, rapid.ID).Draw(t, "points")
		diff, err := imagediff.Compare(page(t, 100, 80), page(t, 100, 80, points...), 0)
		if err != nil || diff.Pixels != len(points) {
			t.Fatalf("got %+v, %v", diff, err)
		}
		encoded, _ := diff.Overlay()
		overlay, err := png.Decode(bytes.NewReader(encoded))
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range points {
			if _, _, _, alpha := overlay.At(p.X, p.Y).RGBA(); alpha == 0 || !slices.ContainsFunc(diff.Regions, p.In) {
				t.Fatalf("%v is not marked, or not in %v", p, diff.Regions)
			}
		}
	})
}

func TestGrowthIsOneRegion(t *testing.T) {
	t.Parallel()
	diff, err := imagediff.Compare(page(t, 50, 100), page(t, 50, 140, image.Pt(3, 4)), 0)
	if want := []image.Rectangle{image.Rect(3, 4, 4, 5), image.Rect(0, 100, 50, 140)}; err != nil || !slices.Equal(diff.Regions, want) {
		t.Errorf("got %+v, %v", diff, err)
	}
}

func TestWhatIsNoPNGIsAnError(t *testing.T) {
	t.Parallel()
	if _, err := imagediff.Compare(page(t, 1, 1), []byte("text"), 0); err == nil {
		t.Error("it was compared")
	}
}

func TestTolerance(t *testing.T) {
	t.Parallel()
	plain, speckled, taller := page(t, 50, 50), page(t, 50, 50, image.Pt(3, 4), image.Pt(40, 40)), page(t, 50, 51)
	for name, c := range map[string]struct {
		tolerance int
		after     []byte
		pixels    int
	}{
		"none":                {0, speckled, 2},
		"tolerance":           {1, speckled, 0},
		"past the tolerance":  {32, boxed(t, 50, 50, image.Rect(0, 0, 1, 1)), 1},
		"growth always shows": {255, taller, 50},
	} {
		if diff, err := imagediff.Compare(plain, c.after, c.tolerance); err != nil || diff.Pixels != c.pixels {
			t.Errorf("%s: got %+v, %v", name, diff, err)
		}
	}
}

// boxed is a white PNG with a box that is 33 levels less blue.
func boxed(t *testing.T, width, height int, box image.Rectangle) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(picture, box, image.NewUniform(color.RGBA{R: 255, G: 255, B: 222, A: 255}), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func compare(t *testing.T, before, after []byte) *imagediff.Diff {
	t.Helper()
	diff, err := imagediff.Compare(before, after, 0)
	if err != nil {
		t.Fatal(err)
	}
	return diff
}

func TestHashIgnoresOnlyThePlace(t *testing.T) {
	t.Parallel()
	hash := func(height int, box image.Rectangle) string {
		return compare(t, page(t, 90, height), boxed(t, 90, height, box)).Hash()
	}
	box := image.Rect(2, 2, 12, 8)
	if hash(40, box) != hash(90, box.Add(image.Pt(41, 50))) {
		t.Error("the same change in another place has another hash")
	}
	if hash(40, box) == hash(40, image.Rect(2, 2, 8, 12)) || hash(40, box) == compare(t, boxed(t, 90, 40, box), page(t, 90, 40)).Hash() {
		t.Error("another shape or other colours have the same hash")
	}
}

func TestShift(t *testing.T) {
	t.Parallel()
	box := image.Rect(5, 240, 40, 260)
	for want, after := range map[string][]byte{
		"rows from y=240 moved down 7 px": boxed(t, 50, 307, box.Add(image.Pt(0, 7))),
		"rows from y=240 moved up 100 px": boxed(t, 50, 300, box.Sub(image.Pt(0, 100))),
		"":                                boxed(t, 50, 300, box.Add(image.Pt(3, 0))),
	} {
		if got := compare(t, boxed(t, 50, 300, box), after).Shift(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
