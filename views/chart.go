package views

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The plot's place in a chart, in pixels from the top. Widths are percentages, so text keeps its size on any screen.
const (
	plotTop     = 8.0
	plotHeight  = 128.0
	chartHeight = 160
)

// mostLabels is how many periods can each have their label.
const mostLabels = 4

// trend is the input of a chart: some series of values over the same periods.
type trend struct {
	// id is unique on the page.
	id, title string
	// summary says in a sentence what the chart shows.
	summary string
	// period heads the column of labels, such as "Day".
	period string
	labels []string
	series []series
	// unit follows each value, such as "%".
	unit string
	// top fixes the upper end of the scale. At zero it follows the values.
	top float64
	// line is set for series that are not stacked.
	line bool
	// links gives the runs behind a series in a period, or in all of them for a period of -1. It may be nil.
	links func(s series, period int) string
	// blank says how to get values, and stands in for a chart that has none. It is optional.
	blank string
	// csvURL is optional.
	csvURL string
}

// series has a value for each label, or NaN where there is none. A tone of bad or warn is also hatched.
type series struct {
	name, tone string
	values     []float64
}

// bar is one series' part of a period's stack.
type bar struct {
	x, width  string
	y, height float64
	tone      string
	text      string
	link      string
}

// point is one value of a line.
type point struct {
	x    string
	y    float64
	text string
	link string
}

// tick is a mark on the scale.
type tick struct {
	y     float64
	label string
}

func (t trend) hasValues() bool {
	return slices.ContainsFunc(t.series, func(s series) bool {
		return slices.ContainsFunc(s.values, func(value float64) bool { return !math.IsNaN(value) })
	})
}

// ceiling is the upper end of the scale: a round number whose half is whole.
func (t trend) ceiling() float64 {
	if t.top > 0 {
		return t.top
	}
	highest := 0.0
	for i := range t.labels {
		sum := 0.0
		for _, s := range t.series {
			switch {
			case math.IsNaN(s.values[i]):
			case t.line:
				sum = max(sum, s.values[i])
			default:
				sum += s.values[i]
			}
		}
		highest = max(highest, sum)
	}
	step := 2 * math.Pow(10, math.Floor(math.Log10(max(highest/2, 1))))
	return max(2, math.Ceil(highest/step)*step)
}

func plotY(share float64) float64 { return math.Round((plotTop+plotHeight*(1-share))*10) / 10 }

// across is the width of so many periods.
func (t trend) across(periods float64) string {
	return fmt.Sprintf("%.2f%%", 100*periods/float64(len(t.labels)))
}

func (t trend) written(value float64) string {
	if math.IsNaN(value) {
		return "–"
	}
	return strconv.FormatFloat(math.Round(value*10)/10, 'f', -1, 64) + t.unit
}

func (t trend) describe(s series, i int) string {
	return fmt.Sprintf("%s, %s: %s", t.labels[i], strings.ToLower(s.name), t.written(s.values[i]))
}

func (t trend) link(s series, period int) string {
	if t.links == nil || period >= 0 && math.IsNaN(s.values[period]) {
		return ""
	}
	return t.links(s, period)
}

// role keeps links out of an image, whose parts a screen reader passes over.
func (t trend) role() string {
	if t.links != nil {
		return "group"
	}
	return "img"
}

func (t trend) ticks() []tick {
	top := t.ceiling()
	return []tick{{plotY(0), t.written(0)}, {plotY(0.5), t.written(top / 2)}, {plotY(1), t.written(top)}}
}

func (t trend) bars() (bars []bar) {
	top := t.ceiling()
	for i := range t.labels {
		below := 0.0
		for _, s := range t.series {
			if value := s.values[i]; value > 0 {
				below += value
				bars = append(bars, bar{
					t.across(float64(i) + 0.12), t.across(0.76), plotY(below / top), plotY(0) - plotY(value/top), s.tone, t.describe(s, i), t.link(s, i),
				})
			}
		}
	}
	return bars
}

func (t trend) points(s series) (points []point) {
	top := t.ceiling()
	for i, value := range s.values {
		if !math.IsNaN(value) {
			points = append(points, point{t.across(float64(i) + 0.5), plotY(value / top), t.describe(s, i), t.link(s, i)})
		}
	}
	return points
}
