package web

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"assay/handlers"
	"assay/handlers/mcp"
	"assay/models"
	"assay/views"
)

// explain gives the status and words for an error. The text of a fault stays in the log.
func explain(err error) (status int, message string) {
	var refusal *echo.HTTPError
	switch {
	case models.KindOf(err) != "" || !errors.As(err, &refusal) || refusal.Code >= http.StatusInternalServerError:
		return models.Explain(err)
	case refusal.Code == http.StatusNotFound:
		return refusal.Code, "There is nothing at this address."
	case refusal.Code == http.StatusRequestEntityTooLarge:
		return refusal.Code, fmt.Sprintf("A request can hold at most %d MiB. Go back and shorten it.", maxBody>>20)
	default:
		return refusal.Code, fmt.Sprint(refusal.Message)
	}
}

func errorPages(logger *slog.Logger) echo.HTTPErrorHandler {
	return func(err error, c echo.Context) {
		status, message := explain(err)
		if status >= http.StatusInternalServerError && c.Request().Context().Err() == nil {
			logger.Error("a request failed", "path", loggedPath(c), "error", err)
		}
		if c.Response().Committed {
			return
		}
		title := http.StatusText(status)
		if path := c.Request().URL.Path; strings.HasPrefix(path, "/api/") || path == mcp.Path || path == "/metrics" {
			err = c.JSON(status, map[string]any{"status": status, "title": title, "detail": message})
		} else {
			err = handlers.Render(c, status, views.Problem(handlers.PageOf(c), title, message))
		}
		if err != nil {
			logger.Debug("an error page was not delivered", "error", err)
		}
	}
}
