package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
)

const maxPages = 200

var linkEntry = pattern.Lazy(`<([^>]*)>[^<]*?;\s*rel="?([^";,]*)`)

// list reads every page, or fails: part of a list would pass for the whole. Only the lack of a link ends it, since a forge may
// send a short page at any point.
func list[T any](ctx context.Context, api *rest, path string) ([]T, error) {
	address, err := url.Parse(api.base.String() + path)
	if err != nil {
		return nil, err
	}
	var all []T
	for range maxPages {
		var page []T
		header, err := api.retrying(ctx, address.String(), request{method: http.MethodGet, into: &page})
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		next, err := nextPage(address, header)
		if err != nil || next == nil {
			return all, err
		}
		address = next
	}
	return nil, fmt.Errorf("%s has more than %d pages", address.Path, maxPages)
}

// nextPage returns nil after the last page.
func nextPage(current *url.URL, header http.Header) (*url.URL, error) {
	for _, link := range linkEntry.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		if !slices.Contains(strings.Fields(link[2]), "next") {
			continue
		}
		next, err := current.Parse(link[1])
		if err != nil {
			return nil, fmt.Errorf("the link to the next page of %s is not an address", current.Path)
		}
		if !sameOrigin(current, next) {
			return nil, fmt.Errorf("the forge links its next page to %s://%s: connect it at the address that it calls its own",
				next.Scheme, next.Host)
		}
		return next, nil
	}
	return nil, nil
}
