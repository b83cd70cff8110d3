// What the login gate says. Clients match on these lines, so they keep to AuthMe's stock wording. CODE is the captcha.

const en = {
  register: 'Please, register to the server with the command: /register <password> <ConfirmPassword>',
  login: 'Please, login with the command: /login <password>',
  captcha: 'To login you have to solve a captcha code, please use the command: /captcha CODE',
  wrongCaptcha: 'Wrong captcha, please type "/captcha CODE" into the chat!',
  solvedCaptcha: 'Captcha code solved correctly!',
  registerUsage: 'Usage: /register <password> <ConfirmPassword>',
  loginUsage: 'Usage: /login <password>',
  registered: 'Successfully registered!',
  loggedIn: 'Successful login!',
  resumed: 'Logged-in due to Session Reconnection.',
  alreadyIn: "You're already logged in!",
  nameTaken: 'You already have registered this username!',
  unknownName: "This user isn't registered!",
  mismatch: "Passwords didn't match, check them again!",
  badLength: 'Your password is too short or too long! Please try with another one!',
  badCharacters: 'Your password contains illegal characters. Allowed chars: [!-~]*',
  ownName: "You can't use your name as password, please choose another one...",
  unsafe: "The chosen password isn't safe, please choose another one...",
  wrongPassword: 'Wrong password!',
  timeout: 'Login timeout exceeded, you have been kicked from the server, please try again!',
  noChat: 'In order to chat you must be authenticated!',
  noCommand: 'In order to use this command you must be authenticated!',
}

/** @type {typeof en} */
const ru = {
  register: 'Регистрация: /reg <пароль> <повтор пароля>',
  login: 'Авторизация: /login <пароль>',
  captcha: 'Вы должны ввести код, используйте: /captcha CODE',
  wrongCaptcha: 'Неверный код, используйте: /captcha CODE',
  solvedCaptcha: 'Вы успешно ввели код!',
  registerUsage: 'Использование: /reg <пароль> <повтор пароля>',
  loginUsage: 'Использование: /login <пароль>',
  registered: 'Успешная регистрация!',
  loggedIn: 'Вы успешно вошли!',
  resumed: 'Сессия открыта',
  alreadyIn: 'Вы уже авторизированы!',
  nameTaken: 'Такой игрок уже зарегистрирован',
  unknownName: 'Такой игрок не зарегистрирован',
  mismatch: 'Пароль не совпадает',
  badLength: 'Ваш пароль либо слишком длинный, либо слишком короткий',
  badCharacters: 'Ваш пароль содержит запрещённые символы. Разрешённые: [!-~]*',
  ownName: 'Вы не можете использовать ваш ник в роли пароля',
  unsafe: 'Вы не можете использовать небезопасный пароль',
  wrongPassword: 'Неправильный пароль!',
  timeout: 'Время для авторизации истекло',
  noChat: 'Необходимо авторизоваться, чтобы писать в чат!',
  noCommand: 'Необходимо авторизоваться для использования этой команды!',
}

/** @typedef {keyof typeof en} Phrase */

exports.PHRASES = { en, ru }
