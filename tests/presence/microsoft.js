// Preloaded into the bridge in place of the network: answers the requests of a Microsoft sign-in, and no others.
const later = new Date(Date.now() + 3_600_000).toISOString()
const xbox = { Token: 'xbox-token', NotAfter: later, DisplayClaims: { xui: [{ uhs: '1' }] } }
const ANSWERS = {
  oauth20_connect: {
    user_code: 'WXYZ1234',
    verification_uri: 'https://example.test/link',
    interval: 1,
    expires_in: 900,
  },
  oauth20_token: { access_token: 'live-token', refresh_token: 'refresh-token', expires_in: 3600 },
  'auth.xboxlive': xbox,
  login_with_xbox: { access_token: 'session-token', expires_in: 3600 },
  'minecraft/profile': { id: '0123456789abcdef0123456789abcdef', name: 'PaidName' },
}

globalThis.fetch = async (url) => {
  const known = Object.keys(ANSWERS).find((part) => String(url).includes(part))
  return known ? Response.json(ANSWERS[known]) : new Response('', { status: 404 })
}
