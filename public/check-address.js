// A classic script, because browsers load no modules from file://.
if (location.protocol === 'file:' || !isSecureContext) {
  const notice = document.createElement('p')
  notice.setAttribute('role', 'alert')
  notice.style.cssText =
    'max-width: 36em; margin: 20vh auto; padding: 1em; font: 1rem/1.5 system-ui'
  notice.textContent =
    location.protocol === 'file:'
      ? 'Aomi Playground cannot run from a file. Run aomi-playground (npm start in a checkout), or serve this folder over https:// or on http://localhost.'
      : 'Aomi Playground cannot run over plain http, where the browser withholds features that it needs. Open it over https://, or on http://localhost, through an SSH tunnel if it is on another machine.'
  document.body.prepend(notice)
}
