package api

import (
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"assay/internal/workflow/change"
	"assay/internal/workflow/testlog"
)

const (
	maxBodySize      = 2 << 20
	largeBodyTimeout = 5 * time.Minute
)

// largeBodies has the limit of each route that takes more than maxBodySize.
var largeBodies = map[string]int64{
	uploadRoute:   testlog.MaxUpload + 1,
	snapshotRoute: change.MaxSnapshot/3*4 + maxBodySize, // a bundle in base64
	attemptsRoute: 32 << 20,                             // far more than an entry keeps, so that a long one is cut and not lost
}

// inEchosNotation writes {name} as :name.
var inEchosNotation = strings.NewReplacer("{", ":", "}", "")

// LimitsOwnBody reports whether a request is for a route that has a larger limit than the rest.
func LimitsOwnBody(c echo.Context) bool {
	for route := range largeBodies {
		if c.Path() == Prefix+inEchosNotation.Replace(route) {
			return true
		}
	}
	return false
}
