package imagediff

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"testing"

	"pgregory.net/rapid"
)

// anyPlainFile draws filtered rows directly, so that every filter meets every kind of neighbour.
func anyPlainFile(t *rapid.T) []byte {
	width, height := rapid.Uint32Range(1, 24).Draw(t, "width"), rapid.Uint32Range(1, 6).Draw(t, "height")
	format, depth := plainRGB, 3
	if rapid.Bool().Draw(t, "alpha") {
		format, depth = plainRGBA, 4
	}
	var compressed bytes.Buffer
	lines := zlib.NewWriter(&compressed)
	for range height {
		line := make([]byte, 1+int(width)*depth)
		for at, value := range rapid.MapOf(rapid.IntRange(1, len(line)-1), rapid.Byte()).Draw(t, "bytes") {
			line[at] = value
		}
		line[0] = rapid.ByteRange(filterNone, filterPaeth).Draw(t, "filter")
		_, _ = lines.Write(line)
	}
	_ = lines.Close()

	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	content := []byte("\x89PNG\r\n\x1a\n")
	for _, chunk := range []string{"IHDR" + string(header) + format, "IDAT" + compressed.String(), "IEND"} {
		content = append(binary.BigEndian.AppendUint32(content, uint32(len(chunk)-4)), chunk...) //nolint:gosec // a small file
		content = binary.BigEndian.AppendUint32(content, crc32.ChecksumIEEE([]byte(chunk)))
	}
	return content
}

func TestPlainDecodingAgreesWithTheStandardLibrary(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		f, err := readChunks(anyPlainFile(t))
		if err != nil {
			t.Fatal(err)
		}
		got, err := f.decodePlain()
		want, wantErr := f.decodeAny()
		if err != nil || wantErr != nil {
			t.Fatal(err, wantErr)
		}
		for y := range f.size.Y {
			for x := range f.size.X {
				if !bytes.HasPrefix(want.pixels(x, x+1, y), got.pixels(x, x+1, y)) {
					t.Fatalf("row %d is %v, want %v", y, got.row(y), want.row(y))
				}
			}
		}
	})
}

func TestADamagedFileIsAnError(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		sound := anyPlainFile(t)
		at := rapid.IntRange(0, len(sound)-1).Draw(t, "at")
		flipped := bytes.Clone(sound)
		flipped[at] ^= rapid.ByteMin(1).Draw(t, "bits")
		for _, damaged := range [][]byte{sound[:at], flipped} {
			if _, err := Compare(sound, damaged, 0); err == nil {
				t.Fatalf("%q was compared", damaged)
			}
		}
	})
}
