package web

import (
	"github.com/labstack/echo/v4"

	"assay/internal/app"
	"assay/views"
)

// readClock gives a request's views one reading of the clock that the installation stamps its records with.
func readClock(application *app.App) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			c.SetRequest(c.Request().WithContext(views.WithNow(c.Request().Context(), application.DB.Now())))
			return next(c)
		}
	}
}
