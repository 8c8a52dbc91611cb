package gateway

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
)

// stillStyle ends the CSS animations of an SVG image, which no script of the page can reach.
const stillStyle = `<style>*{animation-duration:0s!important;animation-delay:0s!important;animation-iteration-count:1!important}</style>`

var strictMode = pattern.Lazy(`^\s*["']use strict["']`)

// PrefixWorkers gives the script that runs before each worker's own. Call it before the first request.
func (g *Gateway) PrefixWorkers(prelude string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.workerPrelude = prelude
}

// forwardSteadied is forward, but for the answers that run outside the page's own scripts: workers and SVG images.
func (g *Gateway) forwardSteadied(w http.ResponseWriter, r *http.Request) {
	held := &heldAnswer{ResponseWriter: w}
	edit := stillImage
	switch destination(r) {
	case "worker":
		edit = g.withPrelude
	case "image":
		held.contentType = "image/svg+xml"
	default:
		g.forward(w, r)
		return
	}
	r.Header.Del("Accept-Encoding")
	g.forward(held, r)
	if held.body.Len() > 0 {
		_, _ = w.Write(edit(held.body.Bytes())) // It fails only when the browser has lost interest.
	}
}

func (g *Gateway) withPrelude(script []byte) []byte {
	g.mu.Lock()
	defer g.mu.Unlock()
	if strictMode.Match(script) {
		return slices.Concat([]byte(`"use strict";`+g.workerPrelude), script)
	}
	return slices.Concat([]byte(g.workerPrelude), script)
}

func stillImage(svg []byte) []byte {
	end := bytes.LastIndex(svg, []byte("</svg>"))
	if end < 0 || !bytes.Contains(svg, []byte("@keyframes")) {
		return svg
	}
	return slices.Concat(svg[:end], []byte(stillStyle), svg[end:])
}

// heldAnswer keeps back the body of an answer whose type starts with contentType.
type heldAnswer struct {
	http.ResponseWriter
	contentType string
	isHeld      bool
	body        bytes.Buffer
}

func (h *heldAnswer) Unwrap() http.ResponseWriter { return h.ResponseWriter }

func (h *heldAnswer) WriteHeader(status int) {
	h.isHeld = status == http.StatusOK && strings.HasPrefix(h.Header().Get("Content-Type"), h.contentType)
	if h.isHeld {
		h.Header().Del("Content-Length")
	}
	h.ResponseWriter.WriteHeader(status)
}

func (h *heldAnswer) Write(content []byte) (int, error) {
	if h.isHeld {
		return h.body.Write(content)
	}
	return h.ResponseWriter.Write(content)
}
