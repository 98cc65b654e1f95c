package dump

import (
	"errors"
	"strings"
	"time"

	"rollcall/internal/events"
)

// delivery is a webhook delivery that is pending or has failed.
type delivery struct {
	At        time.Time `json:"at"`
	Failed    bool      `json:"failed"`
	User      string    `json:"userId"`
	EventID   string    `json:"eventId"`
	Endpoint  string    `json:"endpoint"`
	Attempts  int       `json:"attempts"`
	LastError string    `json:"lastError,omitzero"`
	Payload   string    `json:"payload"`
}

func deliveryOf(d events.Delivery) *delivery {
	d.At = d.At.UTC()
	return (*delivery)(&d)
}

func (d *delivery) stored() (events.Delivery, error) {
	if strings.Contains(d.User+d.EventID+d.Endpoint+d.LastError, "\n") {
		return events.Delivery{}, errors.New("only a delivery's payload may hold a line break")
	}
	return events.Delivery(*d), nil
}
