import '@fontsource-variable/inter/wght.css';
import './styles/theme.css';
import './styles/controls.css';
import './styles/layout.css';
import { createPinia } from 'pinia';
import { createApp } from 'vue';
import App from './App.vue';

createApp(App).use(createPinia()).mount('#app');
