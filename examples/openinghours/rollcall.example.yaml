tenants:
  cafe:
    timezone: Europe/Berlin
    sandbox: true
    apiKeys: ["${CAFE_API_KEY}"]
    rules:
      openingHours: {opens: 9, closes: 18}
      makeUp: {windowDays: 7}
