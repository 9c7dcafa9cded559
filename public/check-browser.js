// A classic script in old syntax, so that it also runs from file:// and in an old browser.
{
  const findObstacle = () => {
    if (location.protocol === 'file:') {
      return 'Aomi Playground cannot run from a file. Run aomi-playground (npm start in a checkout), or serve this folder over https:// or on http://localhost.'
    }
    if (!isSecureContext) {
      return 'Aomi Playground cannot run over plain http, where the browser withholds features that it needs. Open it over https://, or on http://localhost, through an SSH tunnel if it is on another machine.'
    }
    // These came with Safari 17.4, Chrome 120 and Firefox 128, in that order.
    if (!(AbortSignal.any && URL.canParse && CSS.registerProperty)) {
      return 'This browser is too old for Aomi Playground, which needs Safari 17.4, Chrome 120, Firefox 128 or later.'
    }
  }
  const obstacle = findObstacle()
  if (obstacle) {
    const notice = document.createElement('p')
    notice.setAttribute('role', 'alert')
    notice.style.cssText =
      'max-width: 36em; margin: 20vh auto; padding: 1em; font: 1rem/1.5 system-ui'
    notice.textContent = obstacle
    document.getElementById('root').replaceWith(notice)
  }
}
